package cli

import (
	"fmt"
	"slices"

	"proflens/app/internal/command"
	"proflens/internal/plain"
	"proflens/model"
)

// say writes one line to standard error.
func (in *invocation) say(line string) { fmt.Fprintln(in.stderr, plain.Text(line)) }

// warnf says each thing once, and keeps it for the output: those who read a report do not see standard error.
func (in *invocation) warnf(format string, args ...any) {
	if warning := fmt.Sprintf(format, args...); !slices.Contains(in.warned, warning) {
		in.warned = append(in.warned, warning)
		in.say("warning: " + warning)
	}
}

func (in *invocation) warnOfAll(warnings []string) {
	for _, warning := range warnings {
		in.warnf("%s", warning)
	}
}

func (in *invocation) warnOfNotes(h model.Header) { in.warnOfAll(h.Notes) }

func (in *invocation) warnOfLoad(warnings []string) {
	in.warnOfAll(warnings)
	if lack := in.loaded.MissingSymbols(); lack != "" {
		in.warnf("%s; see --binary", lack)
	}
}

// warnings returns all so far. It is never nil.
func (in *invocation) warnings() []string {
	in.warnOfAll(in.loader.Servers.Failures())
	return append([]string{}, in.warned...)
}

// postWarnings ends a report in Markdown with the warnings.
func (in *invocation) postWarnings() {
	if in.Format == command.Markdown {
		out := in.printer()
		out.Brief = true
		limit := in.maxRows()
		if in.Request.Panel == model.InfoPanel {
			limit = 0 // info has no --nodecount to ask for the rest
		}
		out.Warnings(in.warnings(), limit)
	}
}
