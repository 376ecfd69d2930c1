#compdef {{.Name}}
# Completion of {{.Name}} for zsh. It is generated from the program's own tables.
{{define "zsh arguments"}}_arguments -S{{range .Flags}} \
		{{zshSpec .}}{{end}}{{if .TakesFunction}} \
		':function: '{{end}}{{if .TakesFiles}} \
		'*:file:_files'{{end}}{{with .Words}} \
		':command:({{join . " "}})'{{end}}{{end}}
{{- if .HasCommands}}
if ((CURRENT == 2)); then
	local -a verbs=({{range .Verbs}}
		{{quoted (print .Name ":" .Summary)}}{{end}}
	)
	[[ $PREFIX != -* ]] || verbs=('--help:list the commands' '--version:print the version')
	_describe command verbs
	return
fi

shift words
((CURRENT--))
case $words[1] in
{{- range .Verbs}}
{{.Name}})
	{{template "zsh arguments" .}}
	;;
{{- end}}
esac
{{- else}}
{{template "zsh arguments" index .Verbs 0}}
{{- end}}
