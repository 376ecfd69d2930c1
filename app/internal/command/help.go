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

// A Help is all that is said about a command, in its help, its manual page and the shells' completion.
type Help struct {
	// Summary is a phrase in lower case. Usage and Example are whole command lines.
	Summary, Usage, Example string
	Topics                  []TopicHelp
	// TakesFunction is set where a function's name comes before the files.
	TakesFunction, TakesFiles bool
}

// A TopicHelp has a command's flags under one topic.
type TopicHelp struct {
	Topic model.Topic
	Flags []field.Flag
}

// Help describes the command.
func (c Command) Help() Help {
	flags := "[flags] "
	if len(c.options) == 0 {
		flags = ""
	}
	h := Help{
		Summary: c.summary, TakesFunction: c.takesFunction, TakesFiles: c.operands != "",
		Usage:   strings.TrimSpace("proflens-cli " + c.Name + " " + flags + c.operands),
		Example: strings.TrimSpace("proflens-cli " + c.Name + " " + c.example),
	}
	fields := (&Line{Command: c}).fields()
	for _, topic := range []model.Topic{model.ShowTopic, model.FilterTopic, model.CompareTopic, outputTopic, loadingTopic} {
		t := TopicHelp{Topic: topic}
		for _, f := range fields {
			if f.Topic == topic {
				t.Flags = append(t.Flags, f.Flags...)
			}
		}
		if len(t.Flags) > 0 {
			h.Topics = append(h.Topics, t)
		}
	}
	return h
}

// Sentence is the summary as a sentence.
func (h Help) Sentence() string { return strings.ToUpper(h.Summary[:1]) + h.Summary[1:] + "." }

// WriteHelp describes a command with its common flags, and names the others. With all, it describes every flag.
func (c Command) WriteHelp(w io.Writer, all bool) {
	h := c.Help()
	fmt.Fprintf(w, "Example: %s\nUsage:   %s\n         %s\n", h.Example, h.Usage, h.Sentence())
	var others []string
	for _, t := range h.Topics {
		var described []field.Flag
		for _, flag := range t.Flags {
			switch {
			case all || flag.Common:
				described = append(described, flag)
			case !flag.Variant:
				others = append(others, field.Dashed(flag.Name))
			}
		}
		if len(described) > 0 {
			fmt.Fprintf(w, "%s:\n", t.Topic)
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
