package graph

// Closest returns the word that written is most likely a slip for, or "" if none
// is within two edits. Case, hyphens and underscores do not count.
func Closest(written string, words []string) string {
	closest, least := "", min(len(written)/4, 2)+1
	for _, word := range words {
		if gap := editDistance(fold(written), fold(word), least); gap < least {
			closest, least = word, gap
		}
	}
	return closest
}
