"""Operations that move pixels, and integral images."""
