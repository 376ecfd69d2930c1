package symbols

import (
	"fmt"
	"slices"
	"strings"
)

// A problem is why a file was of no use, or of less than it might be.
type problem struct {
	text string
	// otherBuild is set where the file is of another build than the one that ran.
	otherBuild bool
}

func problemf(format string, args ...any) problem {
	return problem{text: fmt.Sprintf(format, args...)}
}

// mismatch says why no part of a file has the build id that the profile, or a binary, asks for.
func mismatch(c *candidate, id, whose string) problem {
	if id == "" {
		return problemf("%s is built for several processors, and the profile does not say which ran", c.path)
	}
	has := c.parts[0].ID()
	if has == "" {
		has = "none"
	}
	text := fmt.Sprintf("the build id does not match: %s has %s, and %s has %s", c.path, has, whose, id)
	return problem{text: text, otherBuild: true}
}

// A problemsError says why none of the files that were found is of use.
type problemsError []problem

func (e problemsError) Error() string { return joinProblems(e) }

func anyOtherBuild(problems []problem) bool {
	return slices.ContainsFunc(problems, func(p problem) bool { return p.otherBuild })
}

func joinProblems(problems []problem) string {
	texts := make([]string, len(problems))
	for i, p := range problems {
		texts[i] = p.text
	}
	return strings.Join(texts, "; ")
}
