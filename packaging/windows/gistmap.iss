; Inno Setup's recipe for an installer of dist\gistmap. It is untested.
#define Program "{app}\gistmap-window.exe"

[Setup]
AppName=gistmap
AppVersion={#Version}
DefaultDirName={autopf}\gistmap
DisableProgramGroupPage=yes
PrivilegesRequired=lowest
ChangesAssociations=yes
LicenseFile=..\..\LICENSE
OutputDir=..\..\dist
OutputBaseFilename=gistmap-setup

[Files]
Source: "..\..\dist\gistmap\*"; DestDir: "{app}"; Flags: recursesubdirs

[Icons]
Name: "{autoprograms}\gistmap"; Filename: "{#Program}"

[Registry]
Root: HKA; Subkey: "Software\Classes\gistmap.map"; ValueType: string; ValueData: "Mind map"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\gistmap.map\DefaultIcon"; ValueType: string; ValueData: "{#Program},0"
Root: HKA; Subkey: "Software\Classes\gistmap.map\shell\open\command"; ValueType: string; ValueData: """{#Program}"" ""%1"""
Root: HKA; Subkey: "Software\Classes\.gistmap"; ValueType: string; ValueData: "gistmap.map"; Flags: uninsdeletekey
Root: HKA; Subkey: "Software\Classes\.mm\OpenWithProgids"; ValueType: string; ValueName: "gistmap.map"; Flags: uninsdeletevalue
Root: HKA; Subkey: "Software\Classes\.xmind\OpenWithProgids"; ValueType: string; ValueName: "gistmap.map"; Flags: uninsdeletevalue
