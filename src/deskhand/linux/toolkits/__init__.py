"""How each toolkit departs from AT-SPI, as measured. `registry` lists them."""
