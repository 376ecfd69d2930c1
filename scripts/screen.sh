# For the checks that open profiles as a user would. Source it after common.sh.
# shellcheck shell=sh disable=SC2154 # common.sh sets work

export LC_ALL=C.UTF-8

# eventually WHAT COMMAND... gives the command a minute to succeed.
eventually() {
	what=$1
	shift
	deadline=$(($(date +%s) + 60))
	until "$@" >/dev/null 2>&1; do
		[ "$(date +%s)" -lt "$deadline" ] || fail "timed out waiting for $what"
		sleep 0.2
	done
}

# start_screen [XVFB OPTION...]
# shellcheck disable=SC2120 # the options are optional
start_screen() {
	rm -f "$work/display"
	Xvfb -displayfd 3 -screen 0 1280x800x24 -nolisten tcp -noreset "$@" 3>"$work/display" 2>/dev/null &
	at_exit "kill $!"
	eventually Xvfb test -s "$work/display"
	DISPLAY=:$(cat "$work/display")
	export DISPLAY
	unset WAYLAND_DISPLAY
}

# xdotool's own search cannot match names in other scripts.
window_titled() {
	for window in $(xdotool search --onlyvisible --name ''); do
		case $(xdotool getwindowname "$window" 2>/dev/null) in *"$1"*) echo "$window" && return ;; esac
	done
	return 1
}

no_window_titled() { ! window_titled "$1"; }

# expect_window NAME waits for the file's name in a title, which it gets only once
# loaded, and then ends that window's program.
expect_window() {
	eventually "a window for $1" window_titled "$1"
	kill "$(xdotool getwindowpid "$(window_titled "$1")")"
	eventually "the window for $1 to go" no_window_titled "$1"
}
