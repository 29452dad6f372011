"""The Cutline dashboard: `streamlit run app.py`."""

import streamlit as st

from pages import frame, server


def main() -> None:
    frame.show_page()


app = st.App(main, routes=server.routes(), middleware=server.MIDDLEWARE, lifespan=server.lifespan)

if __name__ == "__main__":
    app.run()
