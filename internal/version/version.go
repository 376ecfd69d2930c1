// Package version tells which release of Proflens this is.
package version

// number mirrors Version in FyneApp.toml, which go:embed cannot reach from here.
// Every make build rewrites the line, and a test holds the two equal.
const number = "0.3.0"

// AppID names the application to the desktop, and the folder of its preferences.
const AppID = "app.proflens.Proflens"

// String returns the version, such as "1.2.0".
func String() string { return number }
