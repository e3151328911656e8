; Installs for one user, so it needs no administrator. build.py gives VERSION, RUNTIME, FOLDER and OUT.
; The record book is in the user's data folder, which neither installing nor uninstalling touches.

Target amd64-unicode
RequestExecutionLevel user
SetCompressor /SOLID lzma
SetCompressorDictSize 32
ManifestDPIAware true

!define UNINSTALL_KEY "Software\Microsoft\Windows\CurrentVersion\Uninstall\Rankbook"
!define PROGRAM "$INSTDIR\${RUNTIME}\pythonw.exe"
!define START "-m rankbook.cli.desktop"
!define ICON "$INSTDIR\${RUNTIME}\rankbook.ico"
!define LOCKED_OUT_EN "Rankbook - forgotten password"
!define LOCKED_OUT_FR "Rankbook - mot de passe oublié"
!define LOCKED_OUT_ZH "Rankbook - 忘记密码"

Name "Rankbook"
OutFile "${OUT}"
BrandingText "Rankbook ${VERSION}"
InstallDir "$LOCALAPPDATA\Programs\Rankbook"
InstallDirRegKey HKCU "${UNINSTALL_KEY}" "InstallLocation"

!include "MUI2.nsh"
!define MUI_ICON "${FOLDER}/${RUNTIME}/rankbook.ico"
!define MUI_UNICON "${MUI_ICON}"
!define MUI_WELCOMEPAGE_TEXT "$(Welcome)"
!define MUI_FINISHPAGE_RUN "${PROGRAM}"
!define MUI_FINISHPAGE_RUN_PARAMETERS "${START}"
!define MUI_FINISHPAGE_TEXT "$(Finished)"
!define MUI_UNCONFIRMPAGE_TEXT_TOP "$(BookStays)"
!insertmacro MUI_PAGE_WELCOME
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE "English"
!insertmacro MUI_LANGUAGE "French"
!insertmacro MUI_LANGUAGE "SimpChinese"

LangString Welcome ${LANG_ENGLISH} "This installs Rankbook ${VERSION} for you. It needs no internet.$\n$\nIf you have a record book already, it is kept."
LangString Welcome ${LANG_FRENCH} "Ce programme installe Rankbook ${VERSION} pour vous, sans connexion Internet.$\n$\nSi vous avez déjà un registre, il est conservé."
LangString Welcome ${LANG_SIMPCHINESE} "即将为您安装 Rankbook ${VERSION}，无需联网。$\n$\n已有的记录簿会保留。"
LangString Finished ${LANG_ENGLISH} "Rankbook is in the Start menu. It opens in your browser, which can take half a minute the first time."
LangString Finished ${LANG_FRENCH} "Rankbook est dans le menu Démarrer. Il s’ouvre dans votre navigateur, ce qui peut prendre une demi-minute la première fois."
LangString Finished ${LANG_SIMPCHINESE} "Rankbook 已加入“开始”菜单。它会在浏览器中打开，首次启动可能需要半分钟。"
LangString LockedOut ${LANG_ENGLISH} "${LOCKED_OUT_EN}"
LangString LockedOut ${LANG_FRENCH} "${LOCKED_OUT_FR}"
LangString LockedOut ${LANG_SIMPCHINESE} "${LOCKED_OUT_ZH}"
LangString BookStays ${LANG_ENGLISH} "This removes the Rankbook program. Your record book and its backups are kept."
LangString BookStays ${LANG_FRENCH} "Le programme Rankbook va être supprimé. Votre registre et ses sauvegardes sont conservés."
LangString BookStays ${LANG_SIMPCHINESE} "即将卸载 Rankbook 程序。您的记录簿及其备份会保留。"
LangString Running ${LANG_ENGLISH} "Rankbook is running. Open it, choose Quit Rankbook at the foot of its menu, and then try again."
LangString Running ${LANG_FRENCH} "Rankbook est en cours d’exécution. Ouvrez-le, choisissez Quitter Rankbook au bas de son menu, puis réessayez."
LangString Running ${LANG_SIMPCHINESE} "Rankbook 正在运行。请打开它，在菜单底部选择“退出 Rankbook”，然后重试。"

; Windows lets nobody write to a library that a running program has loaded.
!macro RemoveProgram
  check:
  IfFileExists "$INSTDIR\${RUNTIME}\python3.dll" 0 free
  ClearErrors
  FileOpen $0 "$INSTDIR\${RUNTIME}\python3.dll" a
  IfErrors 0 opened
  MessageBox MB_RETRYCANCEL|MB_ICONEXCLAMATION "$(Running)" /SD IDCANCEL IDRETRY check
  SetErrorLevel 2
  Quit
  opened:
  FileClose $0
  free:
  RMDir /r "$INSTDIR\${RUNTIME}"
  ; Windows may have spoken another language when this entry was made.
  Delete "$SMPROGRAMS\${LOCKED_OUT_EN}.lnk"
  Delete "$SMPROGRAMS\${LOCKED_OUT_FR}.lnk"
  Delete "$SMPROGRAMS\${LOCKED_OUT_ZH}.lnk"
!macroend

Section
  !insertmacro RemoveProgram
  SetOutPath "$INSTDIR"
  File /r "${FOLDER}/*"
  WriteUninstaller "$INSTDIR\Uninstall Rankbook.exe"
  CreateShortcut "$SMPROGRAMS\Rankbook.lnk" "${PROGRAM}" "${START}" "${ICON}"
  CreateShortcut "$SMPROGRAMS\$(LockedOut).lnk" "${PROGRAM}" "${START} --locked-out" "${ICON}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayName" "Rankbook"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayVersion" "${VERSION}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "DisplayIcon" "${ICON}"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "InstallLocation" "$INSTDIR"
  WriteRegStr HKCU "${UNINSTALL_KEY}" "UninstallString" '"$INSTDIR\Uninstall Rankbook.exe"'
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoModify" 1
  WriteRegDWORD HKCU "${UNINSTALL_KEY}" "NoRepair" 1
SectionEnd

Section "Uninstall"
  !insertmacro RemoveProgram
  Delete "$INSTDIR\rankbook.exe"
  Delete "$INSTDIR\Rankbook licences.txt"
  Delete "$INSTDIR\Uninstall Rankbook.exe"
  RMDir "$INSTDIR"
  Delete "$SMPROGRAMS\Rankbook.lnk"
  DeleteRegKey HKCU "${UNINSTALL_KEY}"
SectionEnd
