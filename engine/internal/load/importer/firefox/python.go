package firefox

import (
	"strings"

	"proflens/engine/internal/support/python"
)

// pythonFiles returns the file of each resource in a recording of Python's own sampler, and nil for any other.
// There a resource is a source file, of whose path only the last element is kept. Built-in modules have no other name.
func (s *stacks) pythonFiles(m meta) map[index]string {
	if !strings.HasPrefix(m.ImportedFrom, "Tachyon") {
		return nil
	}
	files := make([]python.File, len(s.resourceName))
	for resource, name := range s.resourceName {
		files[resource].Base = s.text(name)
	}
	for function, resource := range s.funcResource {
		if resource >= 0 && resource < index(len(files)) {
			files[resource].Functions = append(files[resource].Functions, s.text(s.funcName.at(index(function))))
		}
	}
	byResource := map[index]string{}
	for resource, path := range python.Paths(files) {
		if path == "~" { // which stands for no file
			path = ""
		}
		byResource[index(resource)] = path
	}
	return byResource
}
