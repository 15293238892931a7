package browser

import (
	"strings"

	"greppy/schema"
)

// A content is what a line says, wherever it stands.
type content struct{ ref, role, text, value, href, states, options string }

func key(n *schema.WebNode, ref string) content {
	c := content{ref: ref, role: n.Role, text: n.Text + n.Clue, href: n.Href, states: strings.Join(n.States, " "), options: strings.Join(n.Options, "\x00")}
	if n.Value != nil {
		c.value = *n.Value
	}
	return c
}

// changes returns the nodes that are new or altered, and then those that went.
// A control that was redrawn as it was has a new ref, and so is new.
func changes(before, after []*schema.WebNode) (changed []*schema.WebNode) {
	had, hadRef := map[content]int{}, map[string]bool{}
	for _, n := range before {
		had[key(n, n.Ref)]++
		hadRef[n.Ref] = n.Ref != ""
	}
	has, hasRef := map[content]int{}, map[string]bool{}
	for _, n := range after {
		has[key(n, "")]++
		hasRef[n.Ref] = n.Ref != ""
		had[key(n, n.Ref)]--
		if had[key(n, n.Ref)] < 0 {
			change := "added"
			if hadRef[n.Ref] {
				change = "changed"
			}
			changed = append(changed, marked(n, change))
		}
	}
	for _, n := range before {
		has[key(n, "")]--
		if has[key(n, "")] < 0 && !hasRef[n.Ref] {
			changed = append(changed, marked(n, "removed"))
		}
	}
	return changed
}

// moved returns, of the lines that both trees have, those from the first to the last that has changed its place.
func moved(before, after []*schema.WebNode) (changed []*schema.WebNode) {
	before, after = shared(before, after), shared(after, before)
	first, end := 0, len(after)
	same := func(i int) bool { return key(before[i], before[i].Ref) == key(after[i], after[i].Ref) }
	for first < end && same(first) {
		first++
	}
	for first < end && same(end-1) {
		end--
	}
	for _, n := range after[first:end] {
		changed = append(changed, marked(n, "changed"))
	}
	return changed
}

// shared returns those of the nodes that the other tree has too.
func shared(nodes, other []*schema.WebNode) (both []*schema.WebNode) {
	left := map[content]int{}
	for _, n := range other {
		left[key(n, n.Ref)]++
	}
	for _, n := range nodes {
		if k := key(n, n.Ref); left[k] > 0 {
			left[k]--
			both = append(both, n)
		}
	}
	return both
}

func marked(n *schema.WebNode, change string) *schema.WebNode {
	node := *n
	node.Change = change
	return &node
}
