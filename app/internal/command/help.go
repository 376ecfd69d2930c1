package command

import (
	"fmt"
	"io"
	"strings"
	"unicode/utf8"

	"proflens/model"
	"proflens/model/field"
)

// helpWidth is that of a plain terminal.
const helpWidth = 80

// WriteOverview lists the commands.
func WriteOverview(w io.Writer) {
	fmt.Fprint(w, "Examples:\n  proflens-cli summary cpu.pb.gz\n  proflens-cli diff before.pb.gz after.pb.gz\n\nUsage: proflens-cli COMMAND [flags] FILE...\n\n")
	for _, c := range Commands {
		fmt.Fprintf(w, "  %-12s %s\n", c.Name, c.summary)
	}
	fmt.Fprint(w, "\nA FILE may be a folder, a URL, a Go service's HOST:PORT, a store's query, or -\n"+
		"for standard input. Several files are merged, except snapshots.\n"+
		"\"proflens-cli help COMMAND\" shows a command's flags.\n")
}

// WriteHelp describes a command with its common flags, and names the others. With all, it describes every flag.
func (c Command) WriteHelp(w io.Writer, all bool) {
	flags := "[flags] "
	if len(c.options) == 0 {
		flags = ""
	}
	fmt.Fprintf(w, "Example: %s\n", strings.TrimSpace("proflens-cli "+c.Name+" "+c.example))
	fmt.Fprintf(w, "Usage:   %s\n", strings.TrimSpace("proflens-cli "+c.Name+" "+flags+c.operands))
	fmt.Fprintf(w, "         %s%s.\n", strings.ToUpper(c.summary[:1]), c.summary[1:])
	var others []string
	fields := (&Line{Command: c}).fields()
	for _, topic := range []model.Topic{model.ShowTopic, model.FilterTopic, model.CompareTopic, outputTopic, loadingTopic} {
		var described []field.Flag
		for _, f := range fields {
			for _, flag := range f.Flags {
				switch {
				case f.Topic != topic:
				case all || flag.Common:
					described = append(described, flag)
				case !flag.Variant:
					others = append(others, field.Dashed(flag.Name))
				}
			}
		}
		if len(described) > 0 {
			fmt.Fprintf(w, "%s:\n", topic)
			WriteFlags(w, described)
		}
	}
	if len(others) > 0 {
		fmt.Fprintf(w, "More, which \"proflens-cli help %s --all\" describes:\n", c.Name)
		writeWrapped(w, "  ", others)
	}
}

// WriteFlags describes each flag, with the descriptions in one column.
func WriteFlags(w io.Writer, flags []field.Flag) {
	const column = 24
	for _, f := range flags {
		usage := "  " + strings.TrimSpace(field.Dashed(f.Name)+" "+f.Value) + " "
		if utf8.RuneCountInString(usage) > column {
			fmt.Fprintln(w, strings.TrimRight(usage, " "))
			usage = ""
		}
		writeWrapped(w, fmt.Sprintf("%-*s", column, usage), strings.Fields(f.Help))
	}
}

// writeWrapped writes words after a lead, and indents further lines as far as the lead reaches.
func writeWrapped(w io.Writer, lead string, words []string) {
	line := lead + words[0]
	for _, word := range words[1:] {
		if utf8.RuneCountInString(line+" "+word) > helpWidth {
			fmt.Fprintln(w, line)
			line = strings.Repeat(" ", utf8.RuneCountInString(lead)) + word
		} else {
			line += " " + word
		}
	}
	fmt.Fprintln(w, line)
}
