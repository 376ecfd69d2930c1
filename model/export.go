package model

// An ExportFormat is a kind of file that a Request can be written as. Its text is the value of --to.
type ExportFormat string

// The formats. SVG is the flame graph, and DOT and GraphSVG are the call graph.
const (
	Pprof    ExportFormat = "pprof"
	Folded   ExportFormat = "folded"
	SVG      ExportFormat = "svg"
	HTML     ExportFormat = "html"
	DOT      ExportFormat = "dot"
	GraphSVG ExportFormat = "graph-svg"
)

// ExportOptions say how a Request is written to a file.
type ExportOptions struct {
	Format ExportFormat
	// Title heads the page; empty gives the profiles' names. Note is the sender's remark under it.
	Title, Note string

	// The other fields are for HTML.

	// From and To are the span of the flame graph to open on, as in a Viewport. An empty span is the whole.
	From, To float64
	// ZoomOn, if set, is a Frame.Function whose widest box is that span.
	ZoomOn string
	// WithSource adds the text of the selected function's lines. A file that matches
	// by its name alone is left out, since it may be any file of the sender's.
	WithSource bool
	// WithTrend adds the trend of the series that the profile is part of.
	WithTrend bool
}
