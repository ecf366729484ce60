"""What each page says, in a form that both formats' templates lay out."""
