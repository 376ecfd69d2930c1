package engine

import (
	"cmp"
	"context"
	"io"
	"net/http"
	"slices"
	"time"

	"proflens/engine/internal/load/fetch"
	"proflens/internal/address"
	"proflens/model"
)

// FetchOptions adjust a download.
type FetchOptions struct {
	Options
	// Headers are lines such as "Authorization: Bearer TOKEN". They go to the address's own
	// host and port only, and are kept nowhere. Of two with one name, the later holds.
	Headers []string
	// Timeout bounds the whole download. Zero waits for the ?seconds= of the
	// address and a minute more, and after that as long as data keeps coming.
	Timeout time.Duration
	// Copy, if set, is given the bytes of a download as the server sent them, and Name replaces its Info.Name.
	// Neither applies to a Fleet.
	Copy io.Writer
	Name string
}

func (o FetchOptions) connect(url string) (address.Address, *fetch.Client, error) {
	a, err := address.Parse(url)
	if err != nil {
		return a, nil, err
	}
	client, err := fetch.NewClient(a, o.Headers, o.Timeout)
	return a, client, err
}

// ask runs work under the client's time-out, and names the server in its error.
func ask[T any](ctx context.Context, name string, client *fetch.Client, work func(context.Context) (T, error)) (T, error) {
	var result, none T
	err := client.Within(ctx, func(ctx context.Context) (err error) {
		result, err = work(ctx)
		return err
	})
	if err != nil {
		return none, named(name, err)
	}
	return result, nil
}

// ServiceKinds lists the kinds of profile that the Go service at an address, such as localhost:6060, offers.
func ServiceKinds(ctx context.Context, url string, options FetchOptions) ([]model.ServiceKind, error) {
	a, client, err := options.connect(url)
	if err != nil {
		return nil, err
	}
	return ask(ctx, a.Name(), client, func(ctx context.Context) ([]model.ServiceKind, error) { return client.Kinds(ctx, a) })
}

// Fetch loads the profile that an HTTP or HTTPS address returns. Where the address has no
// path and the server nothing there, it records the CPU of a Go service. For the address
// of a Fleet, such as parca+https://HOST/?query=SELECTOR&from=now-1h, the server merges.
// Info.Path is the whole address; Info.Name and errors leave out its password and secrets.
func Fetch(ctx context.Context, url string, options FetchOptions) (*Profile, error) {
	a, client, err := options.connect(url)
	if err != nil {
		return nil, err
	}
	if a.Store != "" {
		return fetchMerged(ctx, url, options)
	}
	p, err := ask(ctx, a.Name(), client, func(ctx context.Context) (*Profile, error) {
		if a.IsKind("trace") {
			return downloadTrace(ctx, client, a, options)
		}
		p, err := download(ctx, client, a, options)
		if a.IsRoot() && fetch.Refused(err, http.StatusNotFound) {
			return download(ctx, client, a.CPU(), options)
		}
		return p, err
	})
	if err != nil {
		return nil, err
	}
	for i, warning := range p.info.Warnings {
		p.info.Warnings[i] = client.Conceal(warning)
	}
	return p, nil
}

// downloadTrace has CPU samples recorded into a trace, since only they show which functions ran.
func downloadTrace(ctx context.Context, client *fetch.Client, a address.Address, options FetchOptions) (*Profile, error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	wait := client.SampleCPU(ctx, a)
	p, err := download(ctx, client, a, options)
	if err != nil {
		return nil, err
	}
	// If the profiler was refused because it runs already, the trace has its samples all the same.
	sampled := slices.ContainsFunc(p.info.SampleTypes, func(t model.SampleType) bool { return t.Name == "samples" })
	if err := wait(); err != nil && !sampled {
		p.info.Warnings = append(p.info.Warnings, "running time stays with each goroutine's starting function, since the CPU profiler did not start: "+err.Error())
	}
	return p, nil
}

func download(ctx context.Context, client *fetch.Client, a address.Address, options FetchOptions) (p *Profile, err error) {
	timedAllocations := a.IsKind("allocs") && a.Recording() > 0
	err = client.Do(ctx, fetch.Request{URL: a.URL}, func(body io.Reader, size int64) (err error) {
		if timedAllocations {
			// net/http/pprof loses the default sample type when it subtracts, so the profile would open on the change of memory in use.
			if body, err = fetch.WithDefaultType(body, "alloc_space"); err != nil {
				return err
			}
			size = 0
		}
		if options.Copy != nil {
			body = io.TeeReader(body, options.Copy)
		}
		p, err = load(&watched{ctx: ctx, r: body, progress: options.Progress, binaries: options.Binaries, size: size}, 0)
		if err == nil && options.Copy != nil {
			_, err = io.Copy(io.Discard, body) // a reader may stop before the end
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	if timedAllocations && p.info.Samples == 0 {
		p.info.Warnings = append(p.info.Warnings, "Go reports allocations only when it collects garbage, and has reported none in this time; capture for longer")
	}
	p.info.Name, p.info.Path = cmp.Or(options.Name, a.Name()), a.String()
	return p, nil
}
