"""Operations that span several features, such as `make`, `lock` and `doctor`."""
