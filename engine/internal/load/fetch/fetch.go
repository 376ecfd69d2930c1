// Package fetch downloads a profile from an address that the user gave.
package fetch

import (
	"context"
	"errors"
	"fmt"
	"io"
	"net/http"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

const (
	// patience is how long a server may be silent, beyond the time that it was asked to record.
	patience = 60 * time.Second
	// usualSeconds is how long net/http/pprof records when the address does not say.
	usualSeconds = 30
	mostHops     = 10
)

// A Request is what to download.
type Request struct {
	url         *url.URL
	name, value string // of the header
	timeout     time.Duration
}

var headerLine = regexp.MustCompile(`^([\w.-]+):[ \t]*([^\x00-\x1f\x7f]+)$`)

// NewRequest checks an address and a header of the form "Name: value", which may be empty.
// A timeout of 0 waits for the recording and a minute, and then as long as data keeps coming.
func NewRequest(address, header string, timeout time.Duration) (*Request, error) {
	address = strings.TrimSpace(address)
	if !strings.Contains(address, "://") {
		address = "http://" + address
	}
	// The errors of url.Parse quote the address, password and all.
	u, err := url.Parse(address)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return nil, errors.New("the address must look like http://localhost:6060/debug/pprof/profile")
	}
	r := &Request{url: u, timeout: timeout}
	header = strings.TrimSpace(header)
	if header != "" {
		m := headerLine.FindStringSubmatch(header)
		if m == nil {
			return nil, errors.New(`the header must be one line, such as "Authorization: Bearer TOKEN"`)
		}
		r.name, r.value = m[1], m[2]
	}
	return r, nil
}

// Address returns the whole address, to fetch it again.
func (r *Request) Address() string { return r.url.String() }

// Name returns the host and path, without the password or query that may hold a secret.
func (r *Request) Name() string { return r.url.Host + r.url.EscapedPath() }

// recording returns how long the server will record before it answers.
func (r *Request) recording() time.Duration {
	seconds, err := strconv.ParseFloat(r.url.Query().Get("seconds"), 64)
	if (err != nil || seconds <= 0) && strings.HasSuffix(r.url.Path, "/profile") {
		seconds = usualSeconds
	}
	return time.Duration(min(max(seconds, 0), 1e6) * float64(time.Second))
}

// Do hands read the body of a successful answer, and its size or 0. No error holds the header's value.
func (r *Request) Do(ctx context.Context, read func(body io.Reader, size int64) error) error {
	wait := r.timeout
	if wait <= 0 {
		wait = r.recording() + patience
	}
	timed, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	timer := time.AfterFunc(wait, func() { cancel(fmt.Errorf("timed out after %v", wait)) })
	defer timer.Stop()

	err := r.get(timed, func(body io.Reader, size int64) error {
		return read(download{body, func() {
			if r.timeout <= 0 {
				timer.Reset(wait)
			}
		}}, size)
	})
	switch {
	case err == nil:
		return nil
	case ctx.Err() != nil:
		return ctx.Err()
	case timed.Err() != nil:
		return context.Cause(timed)
	}
	return errors.New(r.Conceal(err.Error()))
}

func (r *Request) get(ctx context.Context, read func(io.Reader, int64) error) error {
	request, err := http.NewRequestWithContext(ctx, http.MethodGet, r.url.String(), nil)
	if err != nil {
		return withoutAddress(err)
	}
	request.Close = true
	request.Header.Set("User-Agent", "Proflens")
	if r.name != "" {
		request.Header.Set(r.name, r.value)
	}
	client := http.Client{CheckRedirect: r.redirect}
	response, err := client.Do(request)
	if err != nil {
		return withoutAddress(err)
	}
	defer response.Body.Close()
	if response.StatusCode != http.StatusOK {
		return r.refusal(response)
	}
	return read(response.Body, max(response.ContentLength, 0))
}

// redirect keeps the header to the origin that it was given for. net/http would
// pass a header of any unusual name on to every host, and Authorization to other ports.
func (r *Request) redirect(next *http.Request, via []*http.Request) error {
	if len(via) >= mostHops {
		return fmt.Errorf("the server redirected %d times", mostHops)
	}
	next.Header.Del("Referer")
	for _, hop := range append(via[:len(via):len(via)], next) {
		if hop.URL.Scheme != r.url.Scheme || !strings.EqualFold(hop.URL.Host, r.url.Host) {
			next.Header.Del(r.name)
		}
	}
	return nil
}

var tags = regexp.MustCompile(`(?is)<(?:script|style).*?</(?:script|style)>|<[^>]*>`)

// refusal quotes the server's own words.
func (r *Request) refusal(response *http.Response) error {
	body, _ := io.ReadAll(io.LimitReader(response.Body, 64<<10)) // what came is enough
	text := r.Conceal(string(body))
	if strings.Contains(response.Header.Get("Content-Type"), "html") {
		text = tags.ReplaceAllString(text, " ")
	}
	status := strings.TrimSpace(fmt.Sprintf("%d %s", response.StatusCode, http.StatusText(response.StatusCode)))
	text = strings.Join(strings.Fields(text), " ")
	if text == "" {
		return fmt.Errorf("the server answered %s", status)
	}
	return fmt.Errorf("the server answered %s: %.300q", status, text)
}

// Conceal takes the header's value out of a text, where a server has echoed all or part of it.
func (r *Request) Conceal(text string) string {
	const shortest = 8 // a shorter piece is likely chance, and tells little
	words := strings.Fields(r.value)
	if len(words) == 0 {
		return text
	}
	if token := words[len(words)-1]; len(token) < shortest {
		text = regexp.MustCompile(`\b`+regexp.QuoteMeta(strings.ToValidUTF8(token, ""))+`\b`).ReplaceAllString(text, "…")
	}
	var out strings.Builder
	for i := 0; i < len(text); {
		end := i + shortest
		if end > len(text) || text[i] == ' ' || !strings.Contains(r.value, text[i:end]) {
			out.WriteByte(text[i])
			i++
			continue
		}
		for end < len(text) && strings.Contains(r.value, text[i:end+1]) {
			end++
		}
		out.WriteString("…")
		i = end
	}
	return out.String()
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
