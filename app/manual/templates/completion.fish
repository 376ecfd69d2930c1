# Completion of {{.Name}} for fish. It is generated from the program's own tables.
{{if .HasCommands}}
# Succeeds if the command before the cursor is the given one.
function __{{.Ident}}_is
    set -l words (commandline -opc)
    test "$words[2]" = "$argv[1]"
end

# Succeeds where the command's operand is a file, which it is not right after a command that starts with a function.
function __{{.Ident}}_takes_file
    set -l words (commandline -opc)
    contains -- "$words[2]"{{range .Verbs}}{{if .TakesFiles}} {{.Name}}{{end}}{{end}}
    and not contains -- "$words[2..-1]"{{range .Verbs}}{{if .TakesFunction}} {{.Name}}{{end}}{{end}}
end

complete -c {{.Name}} -n 'not __{{.Ident}}_takes_file' -f
complete -c {{.Name}} -n '__{{.Ident}}_is' -l help -d 'list the commands'
complete -c {{.Name}} -n '__{{.Ident}}_is' -l version -d 'print the version'
{{end}}
{{- range .Verbs}}
{{- $complete := print "complete -c " $.Name}}
{{- if .Name}}
{{$complete}} -n '__{{$.Ident}}_is' -a {{.Name}} -d {{fishQuoted .Summary}}
{{- $complete = print $complete " -n '__" $.Ident "_is " .Name "'"}}
{{- end}}
{{- with .Words}}
{{$complete}} -a '{{join . " "}}'
{{- end}}
{{- range .Flags}}
{{$complete}} {{if eq (len .Name) 1}}-o{{else}}-l{{end}} {{.Name}} -d {{fishQuoted .Help}}
{{- if .Words}} -x -a '{{join .Words " "}}'
{{- else if eq (takes .) "files"}} -r -F
{{- else if eq (takes .) "folders"}} -x -a '(__fish_complete_directories)'
{{- else if .Value}} -x
{{- end}}
{{- end}}
{{end -}}
