package chromium

import (
	"slices"
	"testing"
)

func TestSandboxIsOffOnlyForRoot(t *testing.T) {
	for _, root := range []bool{true, false} {
		if got := slices.Contains(Flags("profile", root), "--no-sandbox"); got != root {
			t.Errorf("root %v: --no-sandbox %v", root, got)
		}
	}
}
