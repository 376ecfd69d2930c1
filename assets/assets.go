// Package assets holds the pictures that are built into the program.
package assets

import _ "embed"

// Icon is the application's icon, a PNG of 512 by 512 pixels drawn from icon.svg.
//
//go:embed icon.png
var Icon []byte
