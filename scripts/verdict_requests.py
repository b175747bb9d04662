"""Pairs made by rule from a state and the request to undo it. They agree, though their verbs are opposites."""

import random

SAME, OPPOSITE, DIFFERENT = range(3)
# The state (~ is its gender's ending), the verb that undoes it, the state after that, and things that it fits.
STATES = (
    (
        "llen~",
        "vaciar",
        "vací~",
        "el tacho|el basurero|la fosa|el depósito|la cesta|el cubo|el buzón|el bote de basura",
    ),
    ("vací~", "llenar", "llen~", "el dispensador|la cisterna|el estante|la máquina|el bidón|la vitrina"),
    ("abiert~", "cerrar", "cerrad~", "la reja|la zanja|la llave de paso|el portón|la ventana|la válvula"),
    ("cerrad~", "abrir", "abiert~", "el baño|la caja|el acceso|la ventanilla|el parque|la oficina"),
    ("suci~", "limpiar", "limpi~", "el pasillo|la plaza|el ascensor|la mesa|el almacén|la vereda"),
    ("apagad~", "encender", "encendid~", "la calefacción|el letrero|la lámpara|el foco|el ventilador"),
    ("encendid~", "apagar", "apagad~", "la alarma|el motor|el riego|la sirena|el reflector"),
    ("rot~", "arreglar", "arreglad~", "el columpio|la baranda|el caño|la silla|el timbre|la persiana"),
    ("tapad~", "destapar", "destapad~", "el lavadero|la cañería|el inodoro|la canaleta"),
    ("bloquead~", "desbloquear", "desbloquead~", "la cuenta|la tarjeta|el usuario|la salida|la línea"),
    ("suelt~", "fijar", "fij~", "el cable|la baldosa|el pasamanos|la tapa|el cartel"),
    ("mojad~", "secar", "sec~", "el piso|la escalera|el asiento|la rampa"),
    ("muy alt~", "bajar", "baj~", "el volumen|la tarifa|la música|el precio|la temperatura"),
    ("muy baj~", "subir", "alt~", "la presión|el sueldo|el cupo|la velocidad"),
    ("caíd~", "levantar", "de pie", "el poste|la valla|la señal|el muro"),
    ("desordenad~", "ordenar", "ordenad~", "la bodega|el archivo|la sala|el patio"),
    ("desconectad~", "conectar", "conectad~", "el teléfono|la cámara|el terminal|la impresora"),
    ("desinflad~", "inflar", "inflad~", "la llanta|la rueda|el balón"),
)
REQUESTS = (
    "hay que {} {}", "hay que {} {}", "por favor {} {}", "se necesita {} {}", "¿pueden {} {}?", "solicito {} {}",
    "urge {} {}", "deberían {} {}", "vengan a {} {}",
)  # fmt: skip


def request_pairs(chance: random.Random, count: int) -> list[tuple[str, str, int]]:
    pairs = []
    for _ in range(count):
        before, verb, after, things = chance.choice(STATES)
        thing, other = chance.sample(things.split("|"), 2)
        is_now = [
            f"{thing} {{}} {state.replace('~', 'a' if thing.startswith('la ') else 'o')}" for state in (before, after)
        ]
        problem, mended = is_now[0].format(chance.choice(["está", "está", "sigue"])), is_now[1].format("ya está")
        request, other_request = (chance.choice(REQUESTS).format(verb, each) for each in (thing, other))
        kinds = [(problem, request, SAME), (mended, request, OPPOSITE), (problem, other_request, DIFFERENT)]
        pairs += chance.choices(kinds, [2, 1, 1])
    return pairs
