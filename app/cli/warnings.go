package cli

import (
	"fmt"
	"slices"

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
	if lack := in.loaded.MissingSymbols(in.binaries); lack != "" {
		in.warnf("%s; see --binary", lack)
	}
}

// warnings returns all so far. It is never nil.
func (in *invocation) warnings() []string {
	in.warnOfAll(in.servers.Failures())
	return append([]string{}, in.warned...)
}

// postWarnings ends a report in Markdown with the warnings.
func (in *invocation) postWarnings() {
	if in.format == "markdown" && in.to == "" {
		out := in.printer()
		out.Brief = true
		out.Warnings(in.warnings(), in.mostRows())
	}
}
