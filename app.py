"""The Cutline dashboard: `streamlit run app.py`."""

import streamlit as st

from pages.parts import frame
from pages.server import lifetime, privacy, serving


def main() -> None:
    frame.show_page()


privacy.enforce()
app = st.App(
    main, routes=serving.routes(), middleware=serving.MIDDLEWARE, lifespan=lifetime.lifespan
)

if __name__ == "__main__":
    app.run()
