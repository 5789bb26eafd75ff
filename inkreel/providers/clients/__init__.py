"""Clients of remote services, each shared by the providers of several roles."""
