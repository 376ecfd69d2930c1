package engine

import (
	"context"
	"io"
	"net/http"
	"time"

	"proflens/engine/internal/load/fetch"
	"proflens/internal/address"
)

// FetchOptions adjust a download.
type FetchOptions struct {
	Options
	// Header is one line such as "Authorization: Bearer TOKEN". It goes to the
	// address's own host and port only, and is kept nowhere.
	Header string
	// Timeout bounds the whole download. Zero waits for the ?seconds= of the
	// address and a minute more, and after that as long as data keeps coming.
	Timeout time.Duration
	// Headers are further lines like Header. Of two with one name, the later holds.
	Headers []string
}

func (o FetchOptions) connect(url string) (address.Address, *fetch.Client, error) {
	a, err := address.Parse(url)
	if err != nil {
		return a, nil, err
	}
	client, err := fetch.NewClient(a, append([]string{o.Header}, o.Headers...), o.Timeout)
	return a, client, err
}

// Fetch loads the profile that an HTTP or HTTPS address returns. Where the address has no
// path and the server nothing there, it records the CPU of a Go service.
// Info.Path is the whole address; Info.Name and errors leave out its password and query.
func Fetch(ctx context.Context, url string, options FetchOptions) (*Profile, error) {
	a, client, err := options.connect(url)
	if err != nil {
		return nil, err
	}
	var p *Profile
	err = client.Within(ctx, func(ctx context.Context) (err error) {
		p, err = download(ctx, client, a, options.Options)
		if a.IsRoot() && fetch.Refused(err, http.StatusNotFound) {
			a = a.CPU()
			p, err = download(ctx, client, a, options.Options)
		}
		return err
	})
	if err != nil {
		return nil, named(a.Name(), err)
	}
	for i, warning := range p.info.Warnings {
		p.info.Warnings[i] = client.Conceal(warning)
	}
	return p, nil
}

func download(ctx context.Context, client *fetch.Client, a address.Address, options Options) (p *Profile, err error) {
	err = client.Do(ctx, fetch.Request{URL: a.URL}, func(body io.Reader, size int64) (err error) {
		p, err = load(&watched{ctx: ctx, r: body, progress: options.Progress, size: size}, 0)
		return err
	})
	if err != nil {
		return nil, err
	}
	p.info.Name, p.info.Path = a.Name(), a.String()
	return p, nil
}
