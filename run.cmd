@echo off
rem Runs Rankbook on Windows: run demo, run test, run --help
where py >nul 2>nul
if errorlevel 1 (python "%~dp0run" %*) else (py -3 "%~dp0run" %*)
if errorlevel 9009 echo Rankbook needs Python 3.11 or newer. Get it from python.org. 1>&2
exit /b %errorlevel%
