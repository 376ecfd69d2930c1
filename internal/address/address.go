// Package address reads the network addresses that stand where a file does.
package address

import (
	"errors"
	"net/url"
	"regexp"
	"strconv"
	"strings"
	"time"
)

// The stores, which keep the profiles of a fleet. Their names start an address, as in parca+https://.
const (
	Parca     = "parca"
	Pyroscope = "pyroscope"
)

// An Address is a server and what to ask it.
type Address struct {
	// Store is Parca, Pyroscope, or empty for a plain download.
	Store string
	// URL has the scheme http or https.
	URL *url.URL
}

var (
	scheme = regexp.MustCompile(`(?i)^(?:(parca|pyroscope)\+)?(https?://)`)
	// A host of one letter would be a drive on Windows.
	hostAndPort = regexp.MustCompile(`^(?:[\w.-]{2,}|\[[\da-fA-F:.]+\])?:\d{1,5}(?:[/?]|$)`)
)

// HasScheme reports whether a text starts like an address, and so is never a file.
func HasScheme(text string) bool { return scheme.MatchString(text) }

// IsHostAndPort reports whether a text is like localhost:6060, with or without a path. A file can have such a name too.
func IsHostAndPort(text string) bool { return hostAndPort.MatchString(text) }

// Parse reads an address. Without a scheme it is http, and without a host, as in :6060, localhost.
func Parse(text string) (Address, error) {
	var a Address
	text = strings.TrimSpace(text)
	switch m := scheme.FindStringSubmatch(text); {
	case m != nil:
		a.Store = strings.ToLower(m[1])
		text = m[2] + text[len(m[0]):]
	case strings.HasPrefix(text, ":"):
		text = "http://localhost" + text
	case IsHostAndPort(text) || !strings.Contains(text, "://"):
		text = "http://" + text
	}
	// The errors of url.Parse quote the address, password and all.
	u, err := url.Parse(text)
	if err != nil || u.Scheme != "http" && u.Scheme != "https" || u.Hostname() == "" {
		return a, errors.New("the address must look like localhost:6060, http://HOST/PATH or parca+https://HOST/?query=…")
	}
	a.URL = u
	return a, nil
}

// String returns the whole address, secrets included.
func (a Address) String() string {
	if a.Store != "" {
		return a.Store + "+" + a.URL.String()
	}
	return a.URL.String()
}

// Name returns the host and path for titles, reports and messages. It leaves out what
// may be a secret: the password, the query, and any folder of the path that looks like a token.
func (a Address) Name() string {
	parts := strings.Split(a.URL.EscapedPath(), "/")
	for i, folder := range parts[:len(parts)-1] {
		if looksRandom(folder) {
			parts[i] = "…"
		}
	}
	return a.URL.Host + strings.Join(parts, "/")
}

// IsRoot reports whether the address names a server, and nothing on it.
func (a Address) IsRoot() bool { return a.Store == "" && strings.Trim(a.URL.Path, "/") == "" }

// ServicePath is where a Go service has its profiles.
const ServicePath = "/debug/pprof/"

// IsService reports whether the address is under a Go service's ServicePath.
func (a Address) IsService() bool {
	return a.Store == "" && strings.Contains(a.URL.Path+"/", ServicePath)
}

// IsIndex reports whether the address is a server, or a Go service's list of kinds, and so no profile.
func (a Address) IsIndex() bool {
	return a.IsRoot() || a.Store == "" && strings.HasSuffix(strings.TrimSuffix(a.URL.Path, "/")+"/", ServicePath)
}

// UsualRecording is how long a Go service records its CPU unless the user says.
const UsualRecording = 10 * time.Second

// Service returns the address of one kind of profile, such as "heap", of the Go service at
// this address. The empty kind is the list of kinds. Parameters are kept.
func (a Address) Service(kind string) Address {
	u := *a.URL
	prefix, _, _ := strings.Cut(u.Path, strings.TrimSuffix(ServicePath, "/"))
	u.Path, u.RawPath = strings.TrimSuffix(prefix, "/")+ServicePath+kind, ""
	return Address{URL: &u}
}

// CPU returns the address that records the CPU of the Go service at this address.
func (a Address) CPU() Address {
	if a.URL.Query().Has("seconds") {
		return a.Service("profile")
	}
	return a.Service("profile").For(UsualRecording)
}

// IsKind reports whether the address is that of one kind of profile, such as "trace", of a Go service.
func (a Address) IsKind(kind string) bool {
	return a.IsService() && strings.HasSuffix(a.URL.Path, ServicePath+kind)
}

// For returns the address with the seconds to record for, rounded up, or for 0 without any.
func (a Address) For(recording time.Duration) Address {
	a, _ = a.without(func(name, _ string) bool { return name == "seconds" })
	if recording <= 0 {
		return a
	}
	seconds := "seconds=" + strconv.FormatInt(int64((recording+time.Second-1)/time.Second), 10)
	a.URL.RawQuery = strings.TrimPrefix(a.URL.RawQuery+"&"+seconds, "&")
	return a
}

// Recording returns how long the server will record before it answers.
func (a Address) Recording() time.Duration {
	seconds, err := strconv.ParseFloat(a.URL.Query().Get("seconds"), 64)
	// Where none are stated, these are the defaults of net/http/pprof.
	switch {
	case err == nil && seconds > 0:
	case strings.HasSuffix(a.URL.Path, "/profile"):
		seconds = 30
	case a.IsKind("trace"):
		seconds = 1
	default:
		seconds = 0
	}
	return time.Duration(min(seconds, 1e6) * float64(time.Second))
}
