package engine

import (
	"context"
	"io"
	"time"

	"proflens/engine/internal/load/fetch"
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
}

// Fetch loads the profile that an HTTP or HTTPS address returns. Info.Path is the
// whole address; Info.Name and errors leave out its password and query.
func Fetch(ctx context.Context, url string, options FetchOptions) (*Profile, error) {
	request, err := fetch.NewRequest(url, options.Header, options.Timeout)
	if err != nil {
		return nil, err
	}
	var p *Profile
	err = request.Do(ctx, func(body io.Reader, size int64) (err error) {
		p, err = load(&watched{ctx: ctx, r: body, progress: options.Progress, size: size}, 0)
		return err
	})
	if err != nil {
		return nil, named(request.Name(), err)
	}
	p.info.Name, p.info.Path = request.Name(), request.Address()
	for i, warning := range p.info.Warnings {
		p.info.Warnings[i] = request.Conceal(warning)
	}
	return p, nil
}
