package document

import (
	"bytes"
	"compress/gzip"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path"
	"regexp"
	"strings"
	"time"

	"proflens/engine"
	"proflens/internal/address"
)

// An Origin says where a capture comes from. It has no secrets of the address, so it may be written to disk.
type Origin struct {
	// Kind is a Go service's kind of profile, such as "cpu" or "heap", or else "download".
	Kind, Host string
}

// kindName stops before anything that is appended to a kind, such as ";session=…".
var kindName = regexp.MustCompile(`^[\w.]+`)

// OriginOf reads the address of a capture. It ignores the path of a plain download, since any part of that can be a token.
func OriginOf(in Input) Origin {
	a, err := address.Parse(in.Path)
	if err != nil {
		return Origin{Kind: "download"}
	}
	switch kind := kindName.FindString(path.Base(a.URL.Path)); {
	case !a.IsService() || kind == "":
		return Origin{"download", a.URL.Host}
	case kind == "profile":
		return Origin{"cpu", a.URL.Host}
	default:
		return Origin{kind, a.URL.Host}
	}
}

// Taken is what one capture gave, as the server sent it, except that pprof is always compressed.
type Taken struct {
	Origin
	Time time.Time
	// Extension is how the name of its file should end, and Size is the length of that file.
	Extension string
	Size      int64
	// File is where Loader.Keep has put it. If that failed, KeepError says why, and the bytes stay in memory.
	File      string
	KeepError error
	// Watched is set for a point of a Watch.
	Watched bool

	name string
	data []byte
}

func (t *Taken) open() (io.ReadCloser, error) {
	if t.File == "" {
		return io.NopCloser(bytes.NewReader(t.data)), nil
	}
	file, err := os.Open(t.File)
	if err != nil {
		return nil, fmt.Errorf("the capture cannot be read again: %w", err)
	}
	return file, nil
}

// Write writes the capture as a profile file.
func (t *Taken) Write(w io.Writer) error {
	r, err := t.open()
	if err != nil {
		return err
	}
	defer r.Close()
	_, err = io.Copy(w, r)
	return err
}

// setContents takes the bytes that the server sent, and their Info.Format.
func (t *Taken) setContents(sent []byte, format string) error {
	t.data, t.Extension = sent, ".prof"
	switch {
	case format == "pprof":
		var zipped bytes.Buffer
		w := gzip.NewWriter(&zipped)
		_, err := w.Write(sent)
		if err := errors.Join(err, w.Close()); err != nil {
			return err
		}
		t.data, t.Extension = zipped.Bytes(), ".pb.gz"
	case format == "pprof, gzip":
		t.Extension = ".pb.gz"
	case strings.Contains(strings.ToLower(format), "trace"):
		t.Extension = ".trace"
	}
	t.Size = int64(len(t.data))
	return nil
}

// fetch asks the server of an input, unless it has what that gave.
func (l *Loader) fetch(ctx context.Context, in *Input, options engine.Options) (*engine.Profile, error) {
	if in.taken != nil {
		r, err := in.taken.open()
		if err != nil {
			return nil, err
		}
		defer r.Close()
		return engine.Read(ctx, in.taken.name, r, options)
	}
	fetching := engine.FetchOptions{Options: options, Headers: in.Headers, Timeout: in.Timeout}
	if in.Kind != Capture || l.Keep == nil {
		return engine.Fetch(ctx, in.address(), fetching)
	}
	taken := &Taken{Origin: OriginOf(*in), Time: time.Now()}
	if a, err := address.Parse(in.Path); err == nil && a.IsService() {
		fetching.Name = taken.Kind + " from " + taken.Host + " at " + taken.Time.Format(time.TimeOnly)
	}
	var sent bytes.Buffer
	fetching.Copy = &sent
	p, err := engine.Fetch(ctx, in.address(), fetching)
	if err != nil {
		return nil, err
	}
	taken.name = p.Info().Name
	if err := taken.setContents(sent.Bytes(), p.Info().Format); err != nil {
		return nil, err
	}
	if file, err := l.Keep(taken); err == nil {
		taken.File, taken.data = file, nil
	} else {
		taken.KeepError, taken.data = err, bytes.Clone(taken.data) // without the buffer's spare room
	}
	in.taken = taken
	return p, nil
}
