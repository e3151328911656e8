@echo off
rem Double-click this on Windows to start the club. The browser opens by itself.
rem Unlike cd, pushd can go to a network folder.
pushd "%~dp0"
set "python=py -3"
%python% -c "" >nul 2>nul || set "python=python"
%python% -c "" >nul 2>nul || (
    echo Rankbook needs Python 3.11 or newer. Get it from python.org, then double-click this again.
    pause
    exit /b 1
)
%python% run serve %*
if errorlevel 1 pause
