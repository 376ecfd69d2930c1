// Package panel is the contract between the workspace and its panels.
//
// A panel is made by New(host *panel.Host). The workspace calls Update on the
// visible panels whenever the shared State changes. A panel answers with Load,
// which computes in the background only if the view has changed, and changes
// the state only through its Host. Everything here runs on the UI thread.
//
// A test needs no workspace:
//
//	loop := background.NewManualLoop()
//	host := panel.NewHost(loop)
//	p := New(host)
//	host.OnChange = func() { p.Update(host.State()) }
//	host.SetBackend(panel.Backend{…})
//	loop.Wait()
package panel

import (
	"context"
	"image"

	"fyne.io/fyne/v2"

	"proflens/internal/tabular"
	"proflens/model"
)

// A Panel is one way to look at a profile.
type Panel interface {
	// Content returns the same object each time, usually a Body.
	Content() fyne.CanvasObject
	// Update is called when the panel comes into sight, and on each change while it stays there.
	Update(State)
	// Pause is called when the panel goes out of sight, and stops its work.
	Pause()
	// Unload follows Pause when what is open has changed. The panel lets go of its report, and with it of the
	// profile, but keeps the user's choices and place for the next Update.
	Unload()
	// Keyboard returns what gets the keys when the panel is switched to, or nil.
	Keyboard() fyne.Focusable
}

// A Revealer can bring a function into sight. Reveal follows an Update whose result may still be on its way.
type Revealer interface{ Reveal(function string) }

// A Stepper goes to the next (1) or previous (-1) match of the search: Enter in the search box, F3, Ctrl+G and Ctrl+Shift+G.
type Stepper interface{ StepMatch(by int) }

// A Starter selects the function that its report leads with, so that the details have something to show.
type Starter interface{ SelectFirst() }

// An Actor has actions of its own. The workspace asks for them after each Update and on Host.ActionsChanged.
type Actor interface{ Actions() []*fyne.MenuItem }

// A Tabler offers its table for export.
type Tabler interface{ Table() tabular.Table }

// A Grapher offers its flame graph for export. Picture returns nil when nothing is drawn.
type Grapher interface {
	TreeOptions() model.TreeOptions
	Picture() image.Image
	// Zoom is the span in sight, of a graph that runs from 0 to 1.
	Zoom() (from, to float64)
}

// An ID names a panel for good: saved views store it.
type ID string

// The panels that other code turns to.
const (
	Top         ID = "top"
	Flame       ID = "flame"
	CallTree    ID = "tree"
	Tags        ID = "tags"
	Threadpools ID = "threadpools"
	Timeline    ID = "timeline"
	Trend       ID = "trend"
	Diff        ID = "diff"
	Info        ID = "info"
	Details     ID = "details"
	Sandwich    ID = "sandwich"
	CallGraph   ID = "graph"
	Source      ID = "source"
	Disassembly ID = "disassembly"
)

// A Backend answers queries about what is open. Its functions may be slow: call them in the background.
type Backend struct {
	// New describes the profile, or the runs on the new side of a comparison. Base is empty without one.
	New, Base   []model.Info
	SampleTypes []model.SampleType
	// DefaultType is a position in SampleTypes.
	DefaultType int
	// Binaries say where symbols came from, for the addresses that had none.
	Binaries []model.Binary
	// Recording is nil unless every run has times, and Series unless what is open is part of one.
	Recording *Recording
	Series    *Series

	Header  func(context.Context, model.Query) (model.Header, error)
	Top     func(context.Context, model.Query) (model.Top, error)
	Tags    func(context.Context, model.Query) (model.Tags, error)
	Pools   func(context.Context, model.Query) (model.Pools, error)
	Diff    func(context.Context, model.Query) (model.Diff, error)
	Details func(ctx context.Context, q model.Query, function string) (model.Details, error)
	Tree    func(context.Context, model.Query, model.TreeOptions) (Tree, error)
	// Scaling is the cheap part of a Diff's verdict.
	Scaling func(context.Context, model.Query) (model.Scaling, error)
	// FindSource also looks in the folders that the user has picked.
	FindSource func(file string) model.Source
	// Listings puts the lines of a function's Details on their source. Without it, FindSource is asked for each file.
	Listings func(context.Context, model.Query, model.Details) ([]model.Listing, error)
	Graph    func(context.Context, model.Query, model.GraphOptions) (model.Graph, error)
	// Disassemble is nil where no binary can be read.
	Disassemble func(ctx context.Context, q model.Query, function string, options model.DisassemblyOptions) (model.Disassembly, error)
	// IsRuntime, if set, tells the frames that Query.HideRuntime would hide. It is instant.
	IsRuntime func(model.Frame) bool
}

// A Tree is a call tree that expands on demand. Header, Node and Path are instant.
type Tree interface {
	Header() model.Header
	Node(model.NodeID) model.Node
	Path(model.NodeID) []model.Node
	Children(context.Context, model.NodeID) ([]model.Node, error)
	HotPath(context.Context, model.NodeID) ([]model.Node, error)
	Layout(context.Context, model.Viewport) (model.Flame, error)
	Search(context.Context, model.Search) (model.Matches, error)
	Reveal(context.Context, model.Place) (model.Node, error)
}
