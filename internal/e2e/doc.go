// Package e2e tests the real program in a real window. Each test starts an Xvfb of
// its own, so none needs a display.
package e2e
