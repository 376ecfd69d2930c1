// Package sample opens the built-in sample. It stands apart so that the command line does not carry it.
package sample

import (
	"proflens/app/internal/document"
	"proflens/fixtures"
)

const firstTitle, secondTitle = "sample-before", "sample-after"

// Invitation says what the sample is, and offers its second run.
const Invitation = "This sample is a minute of a made-up photo service. A day later it had become slower: compare the two runs to see where."

// Plan opens the first run.
func Plan() document.Plan {
	return document.Plan{New: []document.Input{document.BuiltIn(firstTitle, func() []byte {
		p, _ := fixtures.Sample()
		return fixtures.Bytes(p)
	}, fixtures.SampleSource)}}
}

// Comparison returns the plan that compares the first run with the second. It is false unless the first run alone is open.
func Comparison(open document.Plan) (document.Plan, bool) {
	if open.Compared() || len(open.New) != 1 || !open.New[0].IsBuiltIn() || open.New[0].Path != firstTitle {
		return document.Plan{}, false
	}
	second := document.BuiltIn(secondTitle, func() []byte {
		_, p := fixtures.Sample()
		return fixtures.Bytes(p)
	}, fixtures.SampleSource)
	return document.Plan{Base: open.New, New: []document.Input{second}}, true
}
