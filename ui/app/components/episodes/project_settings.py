"""A project's voice, visual style and gates."""

import streamlit as st

from models.tables import Book, Gate
from operations.episodes.previews import estimate_sample, voice_sample
from operations.episodes.projects import describe_project, foreign_voices, update_project
from operations.providers.selection import BOOK_ROLES, STUDIO_ROLES
from operations.providers.voice_files import resolve_voice
from ui.app.components import actions, layout, session, text
from ui.app.components.audit import audited
from ui.app.components.books.lock import describe_impacts
from ui.app.components.episodes.scene_fields import voice_field
from ui.app.components.forms import Form
from ui.app.components.narration.pronunciations import pronunciation_list

_STYLES = ["storybook", "watercolour", "gothic", "noir", "sepia", "vivid"]
_GATES = {
    Gate.SEGMENTATION: "Cuts",
    Gate.SCENES: "Scenes",
    Gate.SOUNDTRACK: "Soundtrack",
    Gate.FINAL: "Video",
}


def project_settings(book: Book, *, is_new: bool) -> None:
    workspace, fields = session.workspace(), Form("project", book.id)
    project = describe_project(workspace, book.slug)
    providers = [f"{role.capitalize()}: {name}" for role, name in project.providers.items()]
    if not session.can_generate():
        text.line(f"Voice: {project.voice}. Visual style: {project.visual_style or 'none'}.")
        text.note(*providers)
        return

    def save() -> None:
        changed = {role: name for role, name in fields.changed().items() if role in BOOK_ROLES}
        asked = {"providers": changed, "skipped_gates": fields["skipped_gates"]}
        voice = None if "narrator" in changed else fields["voice"]
        asked["voice"] = voice and resolve_voice(workspace, voice)
        asked["visual_style"] = fields["visual_style"] or ""
        asked["foreign_voice"] = True  # the question below names one
        chosen = [asked["voice"]] if asked["voice"] not in (None, "", project.voice) else []
        foreign = foreign_voices(project.providers["narrator"], chosen, book.language)

        def apply() -> None:
            update_project(workspace, book.slug, **asked, pay_again=True)
            fields.clear()
            actions.toast("The project is ready for episodes." if is_new else "Saved.")

        stale = describe_impacts(update_project(workspace, book.slug, **asked, preview=True))
        actions.propose("Change every episode?", foreign + stale, apply)

    with st.container(width=680):
        with layout.card("voice"):
            text.name("Narrator", "One voice for all episodes. A scene can have another.")
            with layout.row(fields=True):
                kept = fields.kept("voice", project.voice)
                voice = voice_field(
                    project.providers["narrator"], book.language, project.voice, **kept
                )
                wants_sample = st.button("Hear a sample", icon=":material/play_arrow:")
            text.note(estimate_sample(workspace, project.providers["narrator"]).sentence)
            if wants_sample:
                with (
                    actions.showing_errors(),
                    st.spinner("Reading. A new voice is downloaded first."),
                ):
                    with audited():
                        sample = voice_sample(workspace, book.slug, voice)
                    st.session_state.setdefault("samples", {})[book.id, voice] = sample
            for (book_id, heard), sample in st.session_state.get("samples", {}).items():
                if book_id == book.id:
                    with layout.stacked():
                        text.note(heard)
                        st.audio(sample, "audio/flac", autoplay=wants_sample and heard == voice)
        with layout.card("style"):
            text.name("Pictures", "Choose a style, or describe your own in English.")
            styles = list(dict.fromkeys(filter(None, [project.visual_style, *_STYLES])))
            kept = fields.kept("visual_style", project.visual_style)
            if project.visual_style:  # given as an index, it could not be cleared
                st.session_state.setdefault(kept["key"], project.visual_style)
            st.selectbox(
                "Visual style", styles, None, placeholder="None", accept_new_options=True, **kept
            )
        with layout.card("gates"):
            text.name("Reviews", "An episode waits for you at four gates, unless you skip them.")
            st.pills(
                "Gates to skip",
                list(Gate),
                selection_mode="multi",
                default=project.skipped_gates,
                format_func=_GATES.__getitem__,
                **fields.kept("skipped_gates", project.skipped_gates),
            )
        with layout.card("providers"):
            text.name("Providers", "For this book's new work. Empty follows the workspace.")
            for roles in (STUDIO_ROLES, ("llm", "writer")):
                with layout.row():
                    for role in roles:
                        own = project.overrides.get(role, "")
                        label = "Language model" if role == "llm" else role.capitalize()
                        usual = getattr(workspace.settings, role, None) or "provider:model"
                        fields.text_input(label, role, own, placeholder=usual)
        with layout.row():
            fields.save_button(save, "Create the project" if is_new else "Save")
            fields.discard_button()
            text.note(*providers)
        with layout.card("pronunciations"):
            pronunciation_list(book, project.providers["narrator"])
