// Package early executes the installed grep or rg before Go's runtime has started, for
// a call that could only end there anyway. A script may call grep thousands of times, and
// the runtime takes twice as long to start as grep does.
//
// It works by being linked, on Linux with the GNU C library. Every call that it is not
// sure of goes on to main, as all do elsewhere.
package early
