package cli

import (
	"context"

	"proflens/app/internal/command"
	"proflens/internal/describe"
	"proflens/model"
)

type spansJSON struct {
	Spans []spanGroupJSON `json:"spans"`
}

type spanGroupJSON struct {
	Name       string            `json:"name"`
	Count      int               `json:"count"`
	Unfinished int               `json:"unfinished"`
	P50        int64             `json:"p50"`
	P90        int64             `json:"p90"`
	P99        int64             `json:"p99"`
	Max        int64             `json:"max"`
	Total      int64             `json:"total"`
	Outcome    model.SpanOutcome `json:"outcome"`
	Summary    string            `json:"summary"`
	Slow       int               `json:"slow"`
	Causes     []causeJSON       `json:"causes"`
	Histogram  []binJSON         `json:"histogram"`
	Slowest    []spanJSON        `json:"slowest"`
}

type causeJSON struct {
	Name     string       `json:"name"`
	Status   model.Status `json:"status"`
	Extra    int64        `json:"extra"`
	WaitsFor string       `json:"waits_for,omitempty"`
	Pause    string       `json:"pause,omitempty"`
	Spans    int          `json:"spans"`
}

type binJSON struct {
	From  int64 `json:"from"`
	To    int64 `json:"to"`
	Count int   `json:"count"`
}

type spanJSON struct {
	Number   int       `json:"number"`
	Start    int64     `json:"start"`
	Duration int64     `json:"duration"`
	Logs     []logJSON `json:"logs"`
}

type logJSON struct {
	After   int64  `json:"after"`
	Message string `json:"message"`
}

// How many causes and single spans are shown, so that the text fits a screen or two.
const (
	usualExplained = 5
	usualSlowest   = 10
)

func (in *invocation) spans(ctx context.Context) error {
	if err := in.analyze(ctx); err != nil {
		return err
	}
	s, err := timed("spans", func() (model.Spans, error) { return in.doc.Spans(ctx, in.Request.Query) })
	if err != nil {
		return err
	}
	in.warnOfNotes(model.Header{Notes: s.Notes})
	if !in.doc.Contents().HasSpans() {
		in.warnf("the recording has no spans. %s", model.WhereSpansComeFrom)
	} else if len(s.Names) == 0 {
		in.warnf("no span passes the filters")
	}
	switch groups := describe.First(s.Names, in.maxRows()); {
	case in.Format == command.JSON:
		return writeJSON(in, spansJSON{each(groups, spanGroupDocument)})
	case in.Format == command.CSV:
		return in.writeCSV(describe.SpanRecords(groups))
	case len(groups) > 0:
		in.printSpans(s.Names)
	}
	return nil
}

func (in *invocation) printSpans(groups []model.SpanGroup) {
	out, first := in.printer(), describe.LeadingSpans(groups)
	out.Paragraph(describe.WhySlow(first, describe.Backquoted), describe.OtherCauses(first, describe.Backquoted))
	for _, g := range describe.First(describe.OtherExplained(groups, first), usualExplained-1) {
		out.Paragraph(describe.WhySlow(g, describe.Backquoted), describe.OtherCauses(g, describe.Backquoted))
	}
	out.Table(describe.Tabulate(describe.SpanGroups(), groups, in.maxRows()))
	if first.Count == 0 {
		return
	}
	name := describe.Backquoted.Name(first.Name)
	if first.Count > 1 {
		out.Paragraph("How long " + name + " took:")
		out.Table(describe.Tabulate(describe.Histogram(first.Histogram), first.Histogram, 0))
	}
	out.Paragraph("The slowest of " + name + ":")
	out.Table(describe.Tabulate(describe.SlowestSpans(), describe.First(first.Slowest, in.Request.Table.Rows.Or(usualSlowest)), 0))
	if in.Request.Query.Spans.Number == 0 {
		out.Paragraph("--span NAME, --span_lasting MIN:MAX and --span_number N pick spans, here and for every other command.")
	}
}

func spanGroupDocument(g model.SpanGroup) spanGroupJSON {
	return spanGroupJSON{
		Name: g.Name, Count: g.Count, Unfinished: g.Unfinished,
		P50: int64(g.P50), P90: int64(g.P90), P99: int64(g.P99), Max: int64(g.Max), Total: int64(g.Total),
		Outcome: g.Outcome, Summary: describe.WhySlow(g, describe.Backquoted), Slow: g.Slow,
		Causes: each(g.Causes, func(c model.Cause) causeJSON {
			return causeJSON{c.Name, c.Status, int64(c.Extra), c.WaitsFor, c.Pause, c.Spans}
		}),
		Histogram: each(g.Histogram, func(b model.SpanBin) binJSON { return binJSON{int64(b.Lasting.From), int64(b.Lasting.To), b.Count} }),
		Slowest: each(describe.First(g.Slowest, usualSlowest), func(s model.SpanEntry) spanJSON {
			return spanJSON{s.Number, int64(s.Start), int64(s.Duration), each(s.Logs, func(l model.SpanLog) logJSON { return logJSON{int64(l.After), l.Message} })}
		}),
	}
}
