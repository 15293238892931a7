package sandbox

import "testing"

func TestANoLeavesTheSandboxOn(t *testing.T) {
	for value, want := range map[string]bool{"1": true, "True": true, "yes": true, "always": true, "": false, "0": false, "False": false, "no": false, "off": false} {
		if t.Setenv(OffEnv, value); Off() != want {
			t.Errorf("%s=%s: off is %t", OffEnv, value, !want)
		}
	}
}
