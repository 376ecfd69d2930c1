; Installs for the current user, without administrator rights.
;   /S          silently
;   /ALLUSERS   for everyone, from an elevated prompt
;   /D=FOLDER   elsewhere; must come last

Unicode true
!if /FileExists "${NSISDIR}/Stubs/lzma_solid-amd64-unicode"
  Target amd64-unicode
!endif
SetCompressor /SOLID lzma
RequestExecutionLevel user
ManifestDPIAware true

Name "Proflens"
OutFile "proflens-setup.exe"
BrandingText "Proflens {{.Version}}"
VIProductVersion "{{.Version}}.0"
VIAddVersionKey ProductName "Proflens"
VIAddVersionKey ProductVersion "{{.Version}}"
VIAddVersionKey FileVersion "{{.Version}}"
VIAddVersionKey FileDescription "Proflens installer"
VIAddVersionKey LegalCopyright "Apache License 2.0"

!include MUI2.nsh
!include FileFunc.nsh
!include LogicLib.nsh
!include WordFunc.nsh

!define CLASSES "Software\Classes"
!define APPLICATION "${CLASSES}\Applications\proflens.exe"
!define UNINSTALL "Software\Microsoft\Windows\CurrentVersion\Uninstall\Proflens"
!define OPEN '"$INSTDIR\proflens.exe" "%1"'

!define MUI_ICON "proflens.ico"
!define MUI_UNICON "proflens.ico"
!define MUI_FINISHPAGE_RUN "$INSTDIR\proflens.exe"
!insertmacro MUI_PAGE_DIRECTORY
!insertmacro MUI_PAGE_INSTFILES
!insertmacro MUI_PAGE_FINISH
!insertmacro MUI_UNPAGE_CONFIRM
!insertmacro MUI_UNPAGE_INSTFILES
!insertmacro MUI_LANGUAGE English

Var Scope       ; "" or "/ALLUSERS"
Var Environment ; the key that holds PATH
Var Path
Var PathIsWhole

!macro UseScope
  SetRegView 64
  ${If} $Scope == "/ALLUSERS"
    SetShellVarContext all
    StrCpy $Environment "SYSTEM\CurrentControlSet\Control\Session Manager\Environment"
  ${Else}
    StrCpy $Environment "Environment"
  ${EndIf}
!macroend

; NSIS reads a PATH beyond its string length as empty, and writing that back would
; destroy it. So a PATH that exists and is empty or nearly full is left alone.
!macro ReadPath
  ReadRegStr $Path SHCTX $Environment Path
  StrCpy $PathIsWhole yes
  StrLen $0 ";$Path;$INSTDIR;"
  IntOp $0 $0 + 2
  ${If} $0 >= ${NSIS_MAX_STRLEN}
    StrCpy $PathIsWhole no
  ${ElseIf} $Path == ""
    StrCpy $0 0
    ${Do}
      EnumRegValue $1 SHCTX $Environment $0
      ${If} $1 == Path
        StrCpy $PathIsWhole no
      ${EndIf}
      IntOp $0 $0 + 1
    ${LoopUntil} $1 == ""
  ${EndIf}
!macroend

!macro Announce
  System::Call 'shell32::SHChangeNotify(i 0x08000000, i 0, p 0, p 0)'
  SendMessage ${HWND_BROADCAST} ${WM_SETTINGCHANGE} 0 "STR:Environment" /TIMEOUT=2000
!macroend

!macro AddType ID NAME
  WriteRegStr SHCTX "${CLASSES}\${ID}" "" "${NAME}"
  WriteRegStr SHCTX "${CLASSES}\${ID}\DefaultIcon" "" "$INSTDIR\proflens.exe,0"
  WriteRegStr SHCTX "${CLASSES}\${ID}\shell\open\command" "" '${OPEN}'
!macroend

!macro Offer EXT ID
  WriteRegStr SHCTX "${CLASSES}\${EXT}\OpenWithProgids" "${ID}" ""
  WriteRegStr SHCTX "${APPLICATION}\SupportedTypes" "${EXT}" ""
!macroend

; Not every NSIS spares a key that still has values from DeleteRegKey /ifempty.
!macro DeleteIfEmpty KEY
  ClearErrors
  EnumRegValue $0 SHCTX "${KEY}" 0
  ${If} ${Errors}
    DeleteRegKey /ifempty SHCTX "${KEY}"
  ${EndIf}
!macroend

!macro Withdraw EXT ID
  DeleteRegValue SHCTX "${CLASSES}\${EXT}\OpenWithProgids" "${ID}"
  !insertmacro DeleteIfEmpty "${CLASSES}\${EXT}\OpenWithProgids"
  !insertmacro DeleteIfEmpty "${CLASSES}\${EXT}"
!macroend

!macro Claim EXT ID
  ReadRegStr $0 SHCTX "${CLASSES}\${EXT}" ""
  ${If} $0 != "${ID}"
    WriteRegStr SHCTX "${UNINSTALL}\Previous" "${EXT}" $0
  ${EndIf}
  WriteRegStr SHCTX "${CLASSES}\${EXT}" "" "${ID}"
  !insertmacro Offer "${EXT}" "${ID}"
!macroend

; Gives an extension back to its former owner, unless another has taken it since.
!macro Release EXT ID
  ReadRegStr $0 SHCTX "${CLASSES}\${EXT}" ""
  ${If} $0 == "${ID}"
    ReadRegStr $0 SHCTX "${UNINSTALL}\Previous" "${EXT}"
    ${If} $0 == ""
      DeleteRegValue SHCTX "${CLASSES}\${EXT}" ""
    ${Else}
      WriteRegStr SHCTX "${CLASSES}\${EXT}" "" $0
    ${EndIf}
  ${EndIf}
  !insertmacro Withdraw "${EXT}" "${ID}"
!macroend

Function .onInit
  ${GetParameters} $0
  ClearErrors
  ${GetOptions} $0 "/ALLUSERS" $1
  ${IfNot} ${Errors}
    StrCpy $Scope "/ALLUSERS"
  ${EndIf}
  !insertmacro UseScope
  ${If} $INSTDIR == ""
    ReadRegStr $INSTDIR SHCTX "${UNINSTALL}" InstallLocation
  ${EndIf}
  ${If} $INSTDIR == ""
    ${If} $Scope == "/ALLUSERS"
      StrCpy $INSTDIR "$PROGRAMFILES64\Proflens"
    ${Else}
      StrCpy $INSTDIR "$LOCALAPPDATA\Programs\Proflens"
    ${EndIf}
  ${EndIf}
FunctionEnd

Section
  SetOutPath $INSTDIR
  File "Proflens/proflens.exe"
  File "Proflens/proflens-cli.exe"
  File "Proflens/LICENSE.txt"
  File "Proflens/THIRD-PARTY-LICENSES.txt"
  WriteUninstaller "$INSTDIR\uninstall.exe"
  CreateShortcut "$SMPROGRAMS\Proflens.lnk" "$INSTDIR\proflens.exe"

  WriteRegStr SHCTX "${UNINSTALL}" DisplayName "Proflens"
  WriteRegStr SHCTX "${UNINSTALL}" DisplayVersion "{{.Version}}"
  WriteRegStr SHCTX "${UNINSTALL}" DisplayIcon "$INSTDIR\proflens.exe"
  WriteRegStr SHCTX "${UNINSTALL}" InstallLocation $INSTDIR
  WriteRegStr SHCTX "${UNINSTALL}" UninstallString '"$INSTDIR\uninstall.exe"'
  WriteRegStr SHCTX "${UNINSTALL}" QuietUninstallString '"$INSTDIR\uninstall.exe" /S'
  WriteRegDWORD SHCTX "${UNINSTALL}" NoModify 1
  WriteRegDWORD SHCTX "${UNINSTALL}" NoRepair 1

  WriteRegStr SHCTX "${APPLICATION}" FriendlyAppName "Proflens"
  WriteRegStr SHCTX "${APPLICATION}\shell\open\command" "" '${OPEN}'
{{- range $type := .Types}}
  !insertmacro AddType "Proflens.{{.ID}}" "{{.Name}}"
  {{- range .Simple}}
  !insertmacro Claim ".{{.}}" "Proflens.{{$type.ID}}"
  {{- end}}
{{- end}}
  !insertmacro AddType "Proflens.other" "Profile"
{{- range .Shared}}
  !insertmacro Offer ".{{.}}" "Proflens.other"
{{- end}}

  !insertmacro ReadPath
  ${WordReplace} ";$Path;" ";$INSTDIR;" ";" "+" $0
  ${If} $PathIsWhole == no
    DetailPrint "PATH was left as it is. Add $INSTDIR to it to use proflens-cli by name."
  ${ElseIf} $Path == ""
    WriteRegExpandStr SHCTX $Environment Path $INSTDIR
  ${ElseIf} $0 == ";$Path;"
    WriteRegExpandStr SHCTX $Environment Path "$Path;$INSTDIR"
  ${EndIf}
  !insertmacro Announce
SectionEnd

Function un.onInit
  SetRegView 64
  ReadRegStr $0 HKLM "${UNINSTALL}" InstallLocation
  ${If} $0 == $INSTDIR
    StrCpy $Scope "/ALLUSERS"
  ${EndIf}
  !insertmacro UseScope
FunctionEnd

Section Uninstall
  ; Stop while everything else is still in place.
  ClearErrors
  Delete "$INSTDIR\proflens.exe"
  ${If} ${Errors}
    MessageBox MB_ICONSTOP "Close Proflens and try again. An installation for all users must be removed as administrator." /SD IDOK
    Abort
  ${EndIf}
  Delete "$INSTDIR\proflens-cli.exe"
  Delete "$INSTDIR\LICENSE.txt"
  Delete "$INSTDIR\THIRD-PARTY-LICENSES.txt"
  Delete "$INSTDIR\uninstall.exe"
  RMDir $INSTDIR
  Delete "$SMPROGRAMS\Proflens.lnk"
{{range $type := .Types}}
  {{- range .Simple}}
  !insertmacro Release ".{{.}}" "Proflens.{{$type.ID}}"
  {{- end}}
  DeleteRegKey SHCTX "${CLASSES}\Proflens.{{.ID}}"
{{- end}}
{{- range .Shared}}
  !insertmacro Withdraw ".{{.}}" "Proflens.other"
{{- end}}
  DeleteRegKey SHCTX "${CLASSES}\Proflens.other"
  DeleteRegKey SHCTX "${APPLICATION}"
  DeleteRegKey SHCTX "${UNINSTALL}"

  ReadRegStr $Path SHCTX $Environment Path
  StrLen $1 ";$Path;"
  IntOp $1 $1 + 1
  ${WordReplace} ";$Path;" ";$INSTDIR;" ";" "+" $0
  ${If} $Path == $INSTDIR
    DeleteRegValue SHCTX $Environment Path
  ${ElseIf} $0 != ";$Path;"
  ${AndIf} $1 < ${NSIS_MAX_STRLEN}
    StrCpy $0 $0 -1 1
    WriteRegExpandStr SHCTX $Environment Path $0
  ${EndIf}
  !insertmacro Announce
SectionEnd
