# What the site ships whose package brings no licence file.
# The SIL Open Font License comes with the book's own fonts.
always:
  - "MathJax. Copyright the MathJax Consortium. Apache-2.0. https://github.com/mathjax/MathJax"
  - >-
    MathJax's fonts. Copyright 2009-2010 Design Science, Inc., with each font's name reserved.
    SIL Open Font License 1.1.
  - "Bootstrap. Copyright 2011-2024 the Bootstrap Authors. MIT. https://getbootstrap.com"
  - "Popper, inside Bootstrap. Copyright Federico Zivolo. MIT. https://popper.js.org"
  - "clipboard.js. Copyright Zeno Rocha. MIT. https://clipboardjs.com"
  - >-
    Font Awesome Free. Copyright 2024 Fonticons, Inc. Code: MIT. Fonts: SIL Open Font License 1.1.
    Icons: CC BY 4.0, https://creativecommons.org/licenses/by/4.0/. https://fontawesome.com
with_python:
  - "Pyodide, unchanged. MPL-2.0. Its source is at https://github.com/pyodide/pyodide"
  - >-
    Python, inside Pyodide, with expat, libffi, libmpdec and zlib. Copyright 2001 Python Software
    Foundation; see Python-2.0.1. Some of its standard library is left out, and the rest is compiled
    without docstrings, as are SymPy, mpmath and NumPy.
  - "Emscripten, inside Pyodide. Copyright the Emscripten authors. MIT. https://emscripten.org"
  - "musl, inside Pyodide. Copyright Rich Felker and others. MIT. https://musl.libc.org"
  - "HACL*, inside Pyodide. Copyright INRIA, CMU and Microsoft Corporation. MIT."
  - "bzip2, inside Pyodide. Copyright Julian R Seward; see bzip2-1.0.6."
  - "Zstandard, inside Pyodide. Copyright Meta Platforms, Inc. and affiliates. BSD-3-Clause."
  - "SQLite and liblzma, inside Pyodide, are in the public domain."
