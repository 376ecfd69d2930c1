// Package fetch talks HTTP to a server whose address the user gave.
package fetch

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"net/http"
	"net/url"
	"strings"
	"time"

	json "github.com/go-json-experiment/json/v1"

	"proflens/engine/internal/support/memory"
	"proflens/internal/address"
	"proflens/internal/lazy"
)

const (
	// patience is how long a server may be silent, beyond the time that it was asked to record.
	patience = 60 * time.Second
	mostHops = 10
)

// A Client asks one server. No error of it holds a header's value or the address's secrets.
type Client struct {
	origin  *url.URL
	header  http.Header
	secrets []string
	timeout time.Duration
}

var headerLine = lazy.Regexp(`^([\w.-]+):[ \t]*([^\x00-\x1f\x7f]+)$`)

// NewClient checks headers of the form "Name: value". Of two with one name, the later holds.
// A timeout of 0 waits for the recording and a minute, and then as long as data keeps coming.
func NewClient(server address.Address, headers []string, timeout time.Duration) (*Client, error) {
	c := &Client{origin: server.URL, header: http.Header{}, secrets: server.Secrets(), timeout: timeout}
	for _, line := range headers {
		line = strings.TrimSpace(line)
		if line == "" {
			continue
		}
		m := headerLine().FindStringSubmatch(line)
		if m == nil {
			return nil, errors.New(`the header must be one line, such as "Authorization: Bearer TOKEN"`)
		}
		name, value := m[1], m[2]
		c.header.Set(name, value)
		if !strings.EqualFold(name, "Host") && !strings.EqualFold(name, "X-Scope-OrgID") { // these only say who is meant
			c.secrets = append(c.secrets, value)
		}
	}
	return c, nil
}

// A Request is a GET, or with a ContentType a POST.
type Request struct {
	URL         *url.URL
	ContentType string
	Body        []byte
	// Accept is added to any such header of the user's.
	Accept string
	// RefusePages makes an answer in HTML or JSON an ErrPage.
	RefusePages bool
}

// ErrPage is what a proxy that wants a login answers with, under the status 200.
var ErrPage = errors.New("it sent a web page in place of the file; it may want a login")

// A Refusal is an answer other than 200 OK.
type Refusal struct {
	Status int
	// Words are the server's own, and may be empty.
	Words string
}

func (r *Refusal) Error() string {
	status := strings.TrimSpace(fmt.Sprintf("%d %s", r.Status, http.StatusText(r.Status)))
	if r.Words == "" {
		return "the server answered " + status
	}
	return fmt.Sprintf("the server answered %s: %.300q", status, r.Words)
}

// Refused reports whether an error is a Refusal with a status.
func Refused(err error, status int) bool {
	refusal, ok := errors.AsType[*Refusal](err)
	return ok && refusal.Status == status
}

// Within runs work, which may make several requests, under the client's timeout.
func (c *Client) Within(ctx context.Context, work func(context.Context) error) error {
	if c.timeout <= 0 {
		return work(ctx)
	}
	timed, cancel := context.WithTimeout(ctx, c.timeout)
	defer cancel()
	err := work(timed)
	if err != nil && timed.Err() != nil {
		return cmp.Or(ctx.Err(), timedOut(c.timeout))
	}
	return err
}

func timedOut(after time.Duration) error { return fmt.Errorf("timed out after %v", after) }

// Do hands read the body of a successful answer, and its size or 0. Call it inside Within.
func (c *Client) Do(ctx context.Context, request Request, read func(body io.Reader, size int64) error) error {
	watched, cancel := context.WithCancel(ctx)
	defer cancel()
	wait := address.Address{URL: request.URL}.Recording() + patience
	arrived := func() {}
	if c.timeout <= 0 {
		silence := time.AfterFunc(wait, cancel)
		defer silence.Stop()
		arrived = func() { silence.Reset(wait) }
	}
	err := c.send(watched, request, func(body io.Reader, size int64) error { return read(download{body, arrived}, size) })
	_, refused := errors.AsType[*Refusal](err)
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case watched.Err() != nil:
		return timedOut(wait)
	case refused, errors.Is(err, ErrPage):
		return err
	}
	return errors.New(c.Conceal(err.Error()))
}

// Bytes returns the body of a successful answer, which may have at most limit bytes.
func (c *Client) Bytes(ctx context.Context, request Request, limit int64) (data []byte, err error) {
	err = c.Do(ctx, request, func(body io.Reader, _ int64) (err error) {
		data, err = ReadAtMost(body, limit)
		return err
	})
	return data, err
}

// ReadAtMost reads all of an answer, or fails if it has more than limit bytes.
func ReadAtMost(r io.Reader, limit int64) ([]byte, error) {
	data, err := io.ReadAll(io.LimitReader(memory.NewReader(r), limit+1))
	if int64(len(data)) > limit {
		return nil, fmt.Errorf("the answer is over the limit of %d MiB", limit>>20)
	}
	return data, err
}

func (c *Client) send(ctx context.Context, r Request, read func(io.Reader, int64) error) error {
	method := http.MethodGet
	if r.ContentType != "" {
		method = http.MethodPost
	}
	request, err := http.NewRequestWithContext(ctx, method, r.URL.String(), bytes.NewReader(r.Body))
	if err != nil {
		return withoutAddress(err)
	}
	request.Close = true
	request.Header.Set("User-Agent", "Proflens")
	maps.Copy(request.Header, c.header)
	if r.Accept != "" {
		request.Header["Accept"] = append([]string{r.Accept}, c.header["Accept"]...)
	}
	if r.ContentType != "" {
		request.Header.Set("Content-Type", r.ContentType)
	}
	request.Host = cmp.Or(c.header.Get("Host"), request.Host) // net/http takes no Host from the header
	client := http.Client{CheckRedirect: c.redirect}
	response, err := client.Do(request)
	if err != nil {
		return withoutAddress(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return c.refusal(response)
	}
	if kind := strings.ToLower(response.Header.Get("Content-Type")); r.RefusePages && (strings.Contains(kind, "html") || strings.Contains(kind, "json")) {
		return ErrPage
	}
	return read(response.Body, max(response.ContentLength, 0))
}

// redirect keeps the headers to the origin that they were given for. net/http would
// pass a header of any unusual name on to every host, and Authorization to other ports.
func (c *Client) redirect(next *http.Request, via []*http.Request) error {
	if len(via) >= mostHops {
		return fmt.Errorf("the server redirected %d times", mostHops)
	}
	next.Header.Del("Referer")
	next.Host = c.header.Get("Host")
	for _, hop := range append(via[:len(via):len(via)], next) {
		if hop.URL.Scheme == c.origin.Scheme && strings.EqualFold(hop.URL.Host, c.origin.Host) {
			continue
		}
		next.Host = ""
		for name := range c.header {
			next.Header.Del(name)
		}
	}
	return nil
}

var tags = lazy.Regexp(`(?is)<(?:script|style).*?</(?:script|style)>|<[^>]*>`)

// refusal quotes the server's own words.
func (c *Client) refusal(response *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // what came is enough
	// Both stores put their words in such a message.
	var status struct{ Message string }
	if json.Unmarshal(body, &status) != nil || status.Message == "" {
		status.Message = string(body)
	}
	text := c.Conceal(status.Message)
	if strings.Contains(response.Header.Get("Content-Type"), "html") {
		text = tags().ReplaceAllString(text, " ")
	}
	return &Refusal{Status: response.StatusCode, Words: strings.Join(strings.Fields(text), " ")}
}

// withoutAddress drops the address from an error of net/http, since its query may be signed.
func withoutAddress(err error) error {
	if wrapper, ok := errors.AsType[*url.Error](err); ok {
		return wrapper.Err
	}
	return err
}

// A download tells when data arrives.
type download struct {
	body    io.Reader
	arrived func()
}

func (d download) Read(p []byte) (int, error) {
	n, err := d.body.Read(p)
	if n > 0 {
		d.arrived()
	}
	if errors.Is(err, io.ErrUnexpectedEOF) {
		err = errors.New("the download broke off")
	}
	return n, err
}
