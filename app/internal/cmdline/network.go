package cmdline

import (
	"errors"
	"flag"
	"os"
	"strconv"
	"strings"
	"time"

	"proflens/app/internal/document"
)

// NetworkFlags adds the flags that go with an address.
func NetworkFlags(flags *flag.FlagSet, n *document.Network) {
	flags.Func("header", "send `\"Name: value\"` with a URL; repeatable. $PROFLENS_HEADER, one a line, keeps them off the command line", func(line string) error {
		if line != "" {
			n.Headers = append(n.Headers, line)
		}
		return nil
	})
	flags.DurationVar(&n.Timeout, "timeout", 0, "give up on a URL after `DURATION`, such as 90s")
	flags.Func("seconds", "have a running service record for `N` seconds", func(value string) error {
		seconds, err := strconv.ParseUint(value, 10, 20)
		if err != nil || seconds == 0 {
			return errors.New("it needs a whole number, such as 30")
		}
		n.Recording = time.Duration(seconds) * time.Second
		return nil
	})
}

// WithEnvironment takes the headers from $PROFLENS_HEADER, unless a flag gave any.
func WithEnvironment(n document.Network) document.Network {
	if len(n.Headers) == 0 {
		n.Headers = strings.FieldsFunc(os.Getenv("PROFLENS_HEADER"), func(r rune) bool { return r == '\n' || r == '\r' })
	}
	return n
}
