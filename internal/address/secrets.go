package address

import (
	"net/url"
	"regexp"
	"slices"
	"strings"
)

var (
	secretName = regexp.MustCompile(`(?i)token|secret|passw|passphrase|credential|signature|auth|session|cookie|bearer|jwt|hmac|ticket|key|` +
		`(^|[^a-z])(sig|pass|pwd?|code|sid|sas|otp|pin)($|[^a-z])`)
	// tokenLike is a long run of letters and digits such as no person types.
	tokenLike = regexp.MustCompile(`^[\w.~+/=-]{20,}$`)
)

func isSecret(name, value string) bool {
	if value == "" {
		return looksRandom(name)
	}
	return secretName.MatchString(name) || name != "query" && looksRandom(value)
}

func looksRandom(text string) bool {
	return tokenLike.MatchString(text) && strings.ContainsAny(text, "0123456789") && strings.ToLower(text) != strings.ToUpper(text)
}

// WithoutSecrets returns the address without its user and password, its fragment, and
// the parameters that look like secrets. It names what it has left out.
func (a Address) WithoutSecrets() (_ Address, left []string) {
	a, parameters := a.without(isSecret)
	if a.URL.User != nil {
		left = append(left, "the user and password") // a user's name alone is often a token
	}
	a.URL.User, a.URL.Fragment, a.URL.RawFragment = nil, "", ""
	for _, p := range parameters {
		if p.value == "" {
			left = append(left, "a parameter without a name")
		} else {
			left = append(left, "the parameter "+p.name)
		}
	}
	return a, slices.Compact(left)
}

// Server returns what may be remembered of an address: its server, and the path
// that a store or a Go service lies under, unless that looks like a token.
func (a Address) Server() string {
	prefix := ""
	if a.Store != "" || a.IsService() {
		prefix, _, _ = strings.Cut(a.URL.EscapedPath()+"/", ServicePath)
	}
	if slices.ContainsFunc(strings.Split(prefix, "/"), looksRandom) {
		prefix = ""
	}
	prefix = strings.TrimRight(prefix, "/")
	server := a.URL.Scheme + "://" + a.URL.Host + prefix
	switch {
	case a.Store != "":
		return a.Store + "+" + server
	case prefix != "":
		return server + ServicePath
	case a.URL.Scheme == "http" && a.URL.Port() != "":
		return a.URL.Host
	}
	return server
}

// Secrets returns the values that WithoutSecrets leaves out.
func (a Address) Secrets() []string {
	var secrets []string
	if password, ok := a.URL.User.Password(); ok {
		secrets = append(secrets, password)
	}
	_, parameters := a.without(isSecret)
	for _, p := range parameters {
		if p.value == "" {
			secrets = append(secrets, p.name)
		} else {
			secrets = append(secrets, p.value)
		}
	}
	return secrets
}

type parameter struct{ name, value string }

// without returns a copy that lacks some parameters. The others stay as they were typed, in their order.
func (a Address) without(unwanted func(name, value string) bool) (_ Address, removed []parameter) {
	var kept []string
	for pair := range strings.SplitSeq(a.URL.RawQuery, "&") {
		name, value, _ := strings.Cut(pair, "=")
		p := parameter{unescaped(name), unescaped(value)}
		if unwanted(p.name, p.value) {
			removed = append(removed, p)
		} else if pair != "" {
			kept = append(kept, pair)
		}
	}
	u := *a.URL
	u.RawQuery = strings.Join(kept, "&")
	a.URL = &u
	return a, removed
}

func unescaped(text string) string {
	if plain, err := url.PathUnescape(text); err == nil {
		return plain
	}
	return text
}
