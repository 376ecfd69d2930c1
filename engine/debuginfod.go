package engine

import (
	"context"

	"proflens/engine/internal/report/source"
	"proflens/engine/internal/symbols/debuginfod"
	"proflens/engine/internal/symbols/objfile"
	"proflens/model"
)

// Debuginfod is a list of servers that have binaries, debug files and source by
// build id. It remembers what they lack, so make a new one to ask again. Nil is no server.
type Debuginfod struct{ client *debuginfod.Client }

// NewDebuginfod takes addresses as $DEBUGINFOD_URLS has them, and returns nil if there is none.
// Changed is called now and then while Progress changes, from any goroutine; it may be nil.
func NewDebuginfod(addresses string, changed func()) (*Debuginfod, error) {
	client, err := debuginfod.New(addresses, changed)
	if client == nil || err != nil {
		return nil, err
	}
	return &Debuginfod{client}, nil
}

// Attach returns a context under which Open, Symbolize, Listings and Disassemble download
// what this machine lacks. Under any other context, the engine asks no such server.
func (d *Debuginfod) Attach(ctx context.Context) context.Context {
	if d == nil {
		return ctx
	}
	return d.client.Attach(ctx)
}

// Progress describes a download that is under way. The activity is empty if there is none.
func (d *Debuginfod) Progress() (activity string, at model.Progress) {
	if d == nil {
		return "", at
	}
	return d.client.Progress()
}

// Failures returns what has gone wrong since the last call, other than that a server lacked a file.
func (d *Debuginfod) Failures() []string {
	if d == nil {
		return nil
	}
	return d.client.Failures()
}

// Stop ends the downloads for good. The work that waits for them goes on with what this machine has.
func (d *Debuginfod) Stop() {
	if d != nil {
		d.client.Stop()
	}
}

// servedSource returns the very file that a build was made from. It has no Path if no server has it.
func servedSource(ctx context.Context, file, buildID string) model.Source {
	servers := debuginfod.From(ctx)
	if servers == nil || !source.CanBeSource(file) {
		return model.Source{}
	}
	id, _ := objfile.NormalID(buildID)
	path, err := servers.Fetch(ctx, debuginfod.File{Kind: debuginfod.Source, ID: id, Path: file})
	if err != nil {
		return model.Source{Problem: err.Error()}
	}
	return source.ReadCopy(file, path)
}
