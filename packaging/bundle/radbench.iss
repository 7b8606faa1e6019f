; Inno Setup 6 recipe for the Windows installer. It has not been run.
; After packaging\build_bundle.py: iscc /DVersion=0.1.0 packaging\bundle\radbench.iss

[Setup]
AppName=radbench
AppVersion={#Version}
DefaultDirName={autopf}\radbench
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ArchitecturesAllowed=x64compatible
ArchitecturesInstallIn64BitMode=x64compatible
ChangesAssociations=yes
UninstallDisplayIcon={app}\radbench-window.exe
SourceDir=..\..
OutputDir=dist
OutputBaseFilename=radbench-{#Version}-setup

[Languages]
Name: "en"; MessagesFile: "compiler:Default.isl"
Name: "tr"; MessagesFile: "compiler:Languages\Turkish.isl"

[InstallDelete]
Type: filesandordirs; Name: "{app}\_internal"

[Files]
Source: "dist\radbench\*"; DestDir: "{app}"; Flags: recursesubdirs ignoreversion

[Icons]
Name: "{autoprograms}\radbench"; Filename: "{app}\radbench-window.exe"

[Registry]
Root: HKA; Subkey: "Software\Classes\.radbench"; ValueType: string; ValueData: "radbench.project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\radbench.project"; ValueType: string; ValueData: "radbench project"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\radbench.project\DefaultIcon"; ValueType: string; ValueData: "{app}\radbench-window.exe,0"
Root: HKA; Subkey: "Software\Classes\radbench.project\shell\open\command"; ValueType: string; ValueData: """{app}\radbench-window.exe"" ""%1"""
