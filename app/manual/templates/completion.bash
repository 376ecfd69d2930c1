# Completion of {{.Name}} for bash 3.2 and later. It is generated from the program's own tables.

# Sets flags, and operands to what the command takes: "files", "function" and then files, or its fixed words.
# A flag that takes a value is followed by "=" and "files", "folders", "text", or its fixed words with commas.
_{{.Ident}}_syntax() {
	case $1 in
{{- range .Verbs}}
	{{quoted .Name}})
		operands='{{if .TakesFunction}}function{{else if .TakesFiles}}files{{else}}{{join .Words ","}}{{end}}'
		flags='{{range .Flags}} {{dashed .Name}}{{if .Words}}={{join .Words ","}}{{else if .Value}}={{takes .}}{{end}}{{end}}'
		;;
{{- end}}
	esac
}

# Sets value to what the flag $1 takes, which is nothing for a switch. A flag may have one dash or two.
_{{.Ident}}_value() {
	local name=${1#-} flag
	name=${name#-}
	value=
	for flag in $flags; do
		case $flag in "-$name="* | "--$name="*) value=${flag#*=} ;; esac
	done
}

_{{.Ident}}() {
	local IFS=$' \t\n' line=${COMP_LINE:0:COMP_POINT} words=() word flags='' operands='' value='' flag
	# Bash has split the words at "=" and ":" too, so join those that have no space between them.
	for word in "${COMP_WORDS[@]:0:COMP_CWORD+1}"; do
		if [[ $line == [[:space:]]* || ${#words[@]} == 0 ]]; then words+=("$word"); else words[${#words[@]} - 1]+=$word; fi
		line=${line#"${line%%[![:space:]]*}"}
		line=${line#"$word"}
	done
	local last=$((${#words[@]} - 1)) at=1 given=0 only_operands=''
	local current=${words[last]}
{{- if .HasCommands}}
	if ((last == 1)); then
		operands='{{range $i, $v := .Verbs}}{{if $i}},{{end}}{{.Name}}{{end}}' flags='--help --version'
	else
		_{{.Ident}}_syntax "${words[at++]}"
	fi
{{- else}}
	_{{.Ident}}_syntax ''
{{- end}}
	for (( ; at < last; at++)); do
		word=${words[at]}
		if [[ $value ]]; then
			value=
		elif [[ $only_operands || $word != -?* ]]; then
			given=$((given + 1))
		elif [[ $word == -- ]]; then
			only_operands=yes
		else
			_{{.Ident}}_value "$word"
		fi
	done

	if [[ $value ]]; then
		:
	elif [[ $only_operands || $current != -* ]]; then
		value=$operands
		[[ $value != function || $given == 0 ]] || value=files
	elif [[ $current == *=* ]]; then
		_{{.Ident}}_value "${current%%=*}"
	else
		for flag in $flags; do value+=${flag%%=*},; done
	fi

	COMPREPLY=()
	[[ $value != files ]] || return 0 # readline completes them, with its own quoting
	compopt +o default 2>/dev/null # bash 3 has no compopt, and falls back on files
	case $value in
	folders) compopt -o dirnames 2>/dev/null ;;
	text | function) ;;
	*) for word in ${value//,/ }; do [[ $word != "$2"* ]] || COMPREPLY+=("$word"); done ;;
	esac
	return 0
}

complete -o default -F _{{.Ident}} {{.Name}}
