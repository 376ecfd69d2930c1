// Package debuginfod downloads binaries, debug files and source by build id,
// into the cache that GDB and perf use too.
package debuginfod

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"

	"proflens/engine/internal/load/fetch"
	"proflens/engine/internal/load/limits"
	"proflens/internal/address"
	"proflens/internal/atomicfile"
)

// fileSize is above the debug files of kernels and browsers.
var fileSize = limits.Limit{Max: 16 << 30, What: "bytes in a file from debuginfod"}

var (
	// ErrAbsent means that every server has answered, and none has the file.
	ErrAbsent = errors.New("no debuginfod server has it")
	// ErrStopped means that the user has stopped the downloads.
	ErrStopped = errors.New("the download was cancelled")
)

// A Client asks some servers in turn. It asks for no file twice, and leaves
// alone a server that it could not reach. It is safe for concurrent use.
type Client struct {
	servers []*server
	// shared is the cache that other clients trust, and private that of servers whose files must be signed.
	shared, private string
	// stopped is done after Stop.
	stopped context.Context //nolint:containedctx // it outlives every request
	stop    context.CancelFunc
	meter

	mu    sync.Mutex
	files map[string]*outcome
	// failures are distinct, and the first so many are reported.
	failures []string
	reported int
}

type server struct {
	url *url.URL
	*fetch.Client
	// signed is set after "ima:enforcing". We check no signatures, and other clients
	// check none of a file in their cache, so this server's files must stay out of that.
	signed bool
	// unreachable is guarded by Client.mu.
	unreachable error
}

// An outcome is what has come of asking for one file. Whoever puts a token into turn may use it.
type outcome struct {
	turn chan struct{}
	err  error
}

// New takes addresses as $DEBUGINFOD_URLS has them. It returns nil if there is none.
// Changed is called now and then while Progress changes, from any goroutine; it may be nil.
func New(list string, changed func()) (*Client, error) {
	c := &Client{files: map[string]*outcome{}, meter: meter{changed: changed}}
	signed := false
	for _, word := range strings.Fields(list) {
		if policy, ok := strings.CutPrefix(word, "ima:"); ok {
			signed = policy != "ignore"
			continue
		}
		// Other clients also take a folder that is laid out as a server.
		if strings.HasPrefix(strings.ToLower(word), "file:") {
			continue
		}
		s, err := newServer(word)
		if err != nil {
			return nil, fmt.Errorf("debuginfod server %d: %w", len(c.servers)+1, err)
		}
		s.signed = signed
		c.servers = append(c.servers, s)
	}
	if len(c.servers) == 0 {
		return nil, nil //nolint:nilnil // as stated
	}
	var err error
	c.shared, err = cacheFolder()
	c.private = c.shared + "-proflens"
	c.stopped, c.stop = context.WithCancel(context.Background())
	return c, err
}

func newServer(text string) (*server, error) {
	if !strings.Contains(text, "://") {
		text = "http://" + text // as curl, and so GDB, takes it
	}
	u, err := url.Parse(text)
	if err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("it needs an address that starts with http:// or https://")
	}
	client, err := fetch.NewClient(address.Address{URL: u}, nil, 0)
	return &server{url: u, Client: client}, err
}

type contextKey struct{}

// Attach returns a context under which binaries are looked for on the client's servers too.
func (c *Client) Attach(ctx context.Context) context.Context {
	return context.WithValue(ctx, contextKey{}, c)
}

// Detach returns a context under which no server is asked.
func Detach(ctx context.Context) context.Context { return context.WithValue(ctx, contextKey{}, nil) }

// From returns the client that is attached to a context, or nil.
func From(ctx context.Context) *Client {
	c, _ := ctx.Value(contextKey{}).(*Client)
	return c
}

// Stop ends the downloads for good. What is in the cache is still found.
func (c *Client) Stop() { c.stop() }

// Fetch returns the path of a file in the cache, and downloads it first if need be.
func (c *Client) Fetch(ctx context.Context, f File) (string, error) {
	if !f.valid() {
		return "", ErrAbsent
	}
	name := filepath.Join(f.ID, f.cacheName())
	o := c.outcomeOf(name)
	select {
	case o.turn <- struct{}{}:
		defer func() { <-o.turn }()
	case <-ctx.Done():
		return "", ctx.Err()
	}
	for _, cache := range []string{c.shared, c.private} {
		path := filepath.Join(cache, name)
		// An empty file is how other clients note that a server lacked it.
		if info, err := os.Stat(path); err == nil && info.Size() > 0 && f.check(path) == nil {
			return path, nil
		}
	}
	if o.err != nil {
		return "", o.err
	}
	path, err := c.ask(ctx, f, name)
	if ctx.Err() == nil {
		o.err = err
	}
	return path, err
}

func (c *Client) outcomeOf(name string) *outcome {
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.files[name] == nil {
		c.files[name] = &outcome{turn: make(chan struct{}, 1)}
	}
	return c.files[name]
}

func (c *Client) ask(ctx context.Context, f File, name string) (path string, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	defer context.AfterFunc(c.stopped, cancel)()
	failure := ErrAbsent
	for _, s := range c.servers {
		if c.stopped.Err() != nil {
			break
		}
		path = filepath.Join(c.shared, name)
		if s.signed {
			path = filepath.Join(c.private, name)
		}
		err := c.download(ctx, s, f, path)
		if err == nil {
			return path, nil
		}
		if !fetch.Refused(err, http.StatusNotFound) {
			failure = fmt.Errorf("debuginfod at %s: %w", s.url.Host, err)
			c.noteFailure(ctx, failure)
		}
	}
	if c.stopped.Err() != nil {
		return "", ErrStopped
	}
	return "", failure
}

func (c *Client) noteFailure(ctx context.Context, failure error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	if ctx.Err() == nil && !slices.Contains(c.failures, failure.Error()) {
		c.failures = append(c.failures, failure.Error())
	}
}

// Failures returns what has gone wrong since the last call, other than that a server lacked a file.
func (c *Client) Failures() []string {
	c.mu.Lock()
	defer c.mu.Unlock()
	fresh := slices.Clone(c.failures[c.reported:])
	c.reported = len(c.failures)
	return fresh
}

func (c *Client) download(ctx context.Context, s *server, f File, path string) error {
	c.mu.Lock()
	err := s.unreachable
	c.mu.Unlock()
	if err != nil {
		return err
	}
	transfer := c.begin(f.title(), s.url.Host)
	defer c.end(transfer)
	answered := false
	err = s.Do(ctx, fetch.Request{URL: f.at(s.url), RefusePages: true}, func(body io.Reader, size int64) error {
		answered = true
		if err := fileSize.Check(size); err != nil {
			return err
		}
		return save(path, c.count(transfer, body, size), f.check)
	})
	_, refused := errors.AsType[*fetch.Refusal](err)
	if err != nil && !answered && !refused && !errors.Is(err, fetch.ErrPage) && ctx.Err() == nil {
		c.mu.Lock()
		s.unreachable = err
		c.mu.Unlock()
	}
	return err
}

// save gives a download its name only once it has passed the check, so that no other client can take it before.
func save(path string, body io.Reader, check func(path string) error) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	unchecked := path + "." + rand.Text()
	defer func() { _ = os.Remove(unchecked) }() // it is gone if all went well
	var cause error
	err := atomicfile.Write(unchecked, nil, func(w io.Writer) error {
		var size int64
		size, cause = io.Copy(w, io.LimitReader(body, fileSize.Max+1))
		if cause == nil {
			cause = fileSize.Check(size)
		}
		return cause
	})
	if err != nil {
		return cmp.Or(cause, err)
	}
	if err := check(unchecked); err != nil {
		return err
	}
	return os.Rename(unchecked, path)
}
