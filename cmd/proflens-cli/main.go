// Command proflens-cli prints and exports reports of profiles, without a window.
package main

import "proflens/app/cli"

func main() { cli.Main() }
