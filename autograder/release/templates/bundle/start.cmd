@echo off
rem Double-click this file on Windows. It tries each name that Python 3.11 or later may have.
rem An update may replace this file while it runs, so the rest is one block, which is read at once.
(
    for %%p in ("py -3" "python" "python3") do (
        %%~p -c "import sys; sys.exit(sys.version_info < (3, 11))" >nul 2>nul
        if not errorlevel 1 (
            %%~p "%~dp0start.py" menu
            if errorlevel 1 pause
            exit /b
        )
    )
    echo This course needs Python 3.11 or later. Install it from python.org, and try again.
    if exist "%~dp0setup\no-python.txt" type "%~dp0setup\no-python.txt"
    pause
    exit /b 1
)
