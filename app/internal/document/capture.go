package document

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"io"
	"path"
	"strings"
	"time"

	"proflens/engine"
	"proflens/internal/address"
)

// Taken is what one capture gave, as the server sent it. It has no secrets of its address.
type Taken struct {
	// Kind is such as "cpu" or "heap", or else the last part of the address.
	Kind, Host string
	Time       time.Time
	// Watched is set for a point of a Watch.
	Watched bool

	name, format string
	data         []byte
}

// KindOf returns the kind of profile and the host that a capture's address names.
func KindOf(in Input) (kind, host string) {
	a, err := address.Parse(in.Path)
	switch {
	case err != nil || a.IsRoot():
		return "capture", hostOf(a)
	case a.IsService() && path.Base(a.URL.Path) == "profile":
		return "cpu", a.URL.Host
	}
	return path.Base(a.URL.Path), a.URL.Host
}

func hostOf(a address.Address) string {
	if a.URL == nil {
		return ""
	}
	return a.URL.Host
}

// Extension returns how the name of its file should end.
func (t *Taken) Extension() string {
	switch format := strings.ToLower(t.format); {
	case t.isPprof():
		return ".pb.gz"
	case strings.Contains(format, "trace"):
		return ".trace"
	}
	return ".prof"
}

func (t *Taken) isPprof() bool { return t.format == "pprof" || t.format == "pprof, gzip" }

// Write writes the bytes as they came, but that pprof is always compressed.
func (t *Taken) Write(w io.Writer) error {
	if t.format != "pprof" {
		_, err := w.Write(t.data)
		return err
	}
	zipped := gzip.NewWriter(w)
	_, err := zipped.Write(t.data)
	return errors.Join(err, zipped.Close())
}

// fetch asks the server of an input, unless it has what that gave.
func (l *Loader) fetch(ctx context.Context, in *Input, options engine.Options) (*engine.Profile, error) {
	if in.taken != nil {
		return engine.Read(ctx, in.taken.name, bytes.NewReader(in.taken.data), options)
	}
	fetching := engine.FetchOptions{Options: options, Headers: in.Headers, Timeout: in.Timeout}
	if in.Kind != Capture || !l.KeepCaptures {
		return engine.Fetch(ctx, in.address(), fetching)
	}
	taken := &Taken{Time: time.Now()}
	taken.Kind, taken.Host = KindOf(*in)
	if a, err := address.Parse(in.Path); err == nil && a.IsService() {
		fetching.Name = taken.Kind + " from " + taken.Host + " at " + taken.Time.Format(time.TimeOnly)
	}
	var sent bytes.Buffer
	fetching.Copy = &sent
	p, err := engine.Fetch(ctx, in.address(), fetching)
	if err != nil {
		return nil, err
	}
	taken.name, taken.format, taken.data = p.Info().Name, p.Info().Format, bytes.Clone(sent.Bytes())
	in.taken = taken
	return p, nil
}
