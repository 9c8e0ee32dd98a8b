/**
 * The REST routes and the page, served on the ResourceManager's own port by one servlet filter. To
 * add a route, implement {@link io.rebound.web.Route} and list it in {@code Routes}.
 */
@NullMarked
package io.rebound.web;

import org.jspecify.annotations.NullMarked;
